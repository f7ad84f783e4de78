"""Exchanging messages with one worker process, and terminating it when it exceeds a limit."""

import contextlib
import pickle
import shutil
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

import psutil

from teachkit.classroom.execution import sandboxes
from teachkit.classroom.execution.protocol import Command, Event, decode_event
from teachkit.exercises.registry import ExerciseRegistry

MAX_EVENT_BYTES = 5_000_000
STARTUP_TIMEOUT_SECONDS = 60
POLL_INTERVAL_SECONDS = 0.05
IDLE_TIME_WEIGHT = 0.2
CRASH_MESSAGE = "Your code crashed Python, or ran out of memory."


@dataclass(frozen=True)
class ExecutionSettings:
    """Everything but its content that determines a submission's result."""

    registry: ExerciseRegistry
    sandbox: sandboxes.Sandbox
    seed: int
    timeout_seconds: float = 10  # for one answer, or one statement
    set_names: tuple[str, ...] = ()  # the sets that count; all if empty
    cancelled: threading.Event = field(default_factory=threading.Event)


class WorkerTerminatedError(Exception):
    """The worker crashed or exceeded a limit. The message is for the student."""


class WorkerProcess:
    """A running worker. `send_command` returns or raises by its deadline, whatever the worker does.

    `used_seconds` counts CPU time, so that a busy machine costs no points. Idle time counts with
    IDLE_TIME_WEIGHT, so that an endless sleep times out too.
    """

    def __init__(self, settings: ExecutionSettings) -> None:
        self.settings, self.io_executor = settings, ThreadPoolExecutor(1)
        self.used_seconds = self._cpu_seconds = 0.0
        self._is_closed = self._is_started = False
        self._last_poll_time, sandbox = time.monotonic(), settings.sandbox
        self.directory = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        user_options: dict[str, Any] = {}
        if sandbox.user_id is not None:
            user_options = {"user": sandbox.user_id, "group": sandbox.user_id, "extra_groups": []}
            shutil.chown(self.directory.name, sandbox.user_id)
        self.process = psutil.Popen(
            sandbox.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.directory.name,
            env=sandboxes.build_environment(sandbox.home_directory or self.directory.name),
            start_new_session=True,  # Ctrl-C must not look like the student's crash
            **user_options,
        )
        try:
            self.send_command(None, deadline=STARTUP_TIMEOUT_SECONDS)
        except WorkerTerminatedError:
            raise OSError("the worker process did not start") from None
        self._is_started = True

    def send_command(self, command: Command | None, deadline: float) -> Event:
        """Send `command`, and return the next event before `used_seconds` reaches `deadline`."""
        future = self.io_executor.submit(self._exchange_messages, command)
        try:
            while not wait([future], timeout=POLL_INTERVAL_SECONDS).done:
                self._enforce_limits(deadline)
            # A stream of quick events must not escape the limits either.
            is_poll_due = time.monotonic() > self._last_poll_time + POLL_INTERVAL_SECONDS
            if is_poll_due or self.settings.sandbox.polls_scratch_size:
                self._enforce_limits(deadline)
            return future.result()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        for process in reversed(self._get_process_tree()):
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.process.wait()
        self.io_executor.submit(self._close_pipes)
        self.io_executor.shutdown(wait=False)
        self.directory.cleanup()

    def _exchange_messages(self, command: Command | None) -> Event:
        try:
            if command is not None:
                self.process.stdin.write(pickle.dumps(command))
                self.process.stdin.flush()
            line = self.process.stdout.readline(MAX_EVENT_BYTES)
            if len(line) == MAX_EVENT_BYTES:
                raise WorkerTerminatedError("Your code returned far more data than was asked for.")
            return decode_event(line)
        except (OSError, ValueError, RecursionError):
            raise WorkerTerminatedError(CRASH_MESSAGE) from None

    def _enforce_limits(self, deadline: float) -> None:
        if self.settings.cancelled.is_set():
            raise KeyboardInterrupt
        sandbox, processes = self.settings.sandbox, self._get_process_tree()
        memory_bytes, cpu_seconds = 0, 0.0
        for process in processes:
            with contextlib.suppress(psutil.Error):
                memory_bytes += process.memory_info().rss
                cpu_seconds += sum(process.cpu_times()[:4])
        now = time.monotonic()
        elapsed_seconds = min(now - self._last_poll_time, POLL_INTERVAL_SECONDS)
        self.used_seconds += max(
            cpu_seconds - self._cpu_seconds, elapsed_seconds * IDLE_TIME_WEIGHT
        )
        self._cpu_seconds, self._last_poll_time = cpu_seconds, now
        if self.used_seconds > deadline:
            limit = f"{self.settings.timeout_seconds:g} seconds"
            raise WorkerTerminatedError(
                f"Your code ran for over {limit}. Is there an endless loop?"
            )
        if len(processes) > sandboxes.MAX_PROCESS_COUNT or memory_bytes > sandbox.max_memory_bytes:
            message = "Your code used too much memory, or started too many processes."
            raise WorkerTerminatedError(message)
        if sandbox.polls_scratch_size and self._is_started:
            for process in processes[1:]:  # the first is bubblewrap, outside the sandbox
                with contextlib.suppress(OSError):
                    scratch_bytes = shutil.disk_usage(f"/proc/{process.pid}/root/tmp").used
                    if scratch_bytes > sandboxes.MAX_SCRATCH_BYTES:
                        raise WorkerTerminatedError("Your code wrote too much to disk.")

    def _get_process_tree(self) -> list[psutil.Process]:
        try:
            return [self.process, *self.process.children(recursive=True)]
        except psutil.Error:
            return []

    def _close_pipes(self) -> None:
        for pipe in (self.process.stdin, self.process.stdout):
            with contextlib.suppress(OSError):
                pipe.close()
