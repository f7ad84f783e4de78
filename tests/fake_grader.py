"""A stand-in for executing notebooks, for the tests of the grade store.

A submission is text such as b"04 1 2 2 3 2 4": a set, and the points of each exercise. Text after
a bar is a written answer, "04-why", worth 3 points. Text after # only changes the content.
"""

import contextlib
import io
import multiprocessing
import os
import signal
import sqlite3
import sys
from unittest import mock

from teachkit import cli
from teachkit.classroom.commands import batch
from teachkit.classroom.execution import sandboxes
from teachkit.classroom.execution.results import CheckResult, ResultStatus, SetResult, WrittenAnswer
from teachkit.exercises.evaluator import CheckStatus

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["teachkit.classroom.commands.grade"])


def grade_file(read, settings):
    """With a timeout over 10 seconds, the first exercise passes, as after a corrected check."""
    points_text, has_answer, answer = read().decode().partition("#")[0].partition("|")
    set_name, *points = points_text.split()
    if not set_name.isdigit():
        return [SetResult(ResultStatus.INVALID_SUBMISSION, reason="a PDF, not a notebook")]
    max_points = {each.name: each.points for each in settings.registry.get_set(set_name).exercises}
    points[0] = 1 if settings.timeout_seconds > 10 else points[0]
    checks = tuple(
        CheckResult(
            name, CheckStatus.CORRECT if int(earned) else CheckStatus.INCORRECT, int(earned), limit
        )
        for (name, limit), earned in zip(max_points.items(), points, strict=True)
    )
    written = ()
    if has_answer:
        max_points[f"{set_name}-why"] = 3
        written = (WrittenAnswer(f"{set_name}-why", answer.strip(), 3, CheckStatus.RECEIVED),)
    return [SetResult(ResultStatus.GRADED, set_name, "", max_points, checks, written)]


@contextlib.contextmanager
def replace_execution():
    """Yield the mock that is called for each submission."""
    with (
        mock.patch.object(sandboxes, "create_bubblewrap_sandbox", lambda _: sandboxes.Sandbox()),
        mock.patch.object(batch, "grade_file", side_effect=grade_file) as executed,
    ):
        yield executed


def run_command(directory, *arguments):
    """Run `teachkit grade` in `directory`, and return what it printed."""
    with contextlib.chdir(directory), contextlib.redirect_stdout(io.StringIO()) as printed:
        cli.main(["grade", *map(str, arguments)])
    return printed.getvalue()


def start_process(directory, *arguments, kill_after=None, barrier=None):
    """Start the command in a process, which gets SIGKILL at its `kill_after`-th write."""
    process = PROCESSES.Process(
        target=_run_process, args=(directory, arguments, kill_after, barrier)
    )
    process.start()
    return process


def wait_for_exit(process):
    process.join(120)
    return process.exitcode


def _run_process(directory, arguments, kill_after, barrier):
    write_count, connect = 0, sqlite3.connect

    def count_write():
        nonlocal write_count
        write_count += 1
        if write_count == kill_after:
            os.kill(os.getpid(), signal.SIGKILL)

    def connect_traced(*args, **kwargs):
        connection = connect(*args, **kwargs)
        counted = ("COMMIT", "INSERT INTO edits", "INSERT INTO row_results")
        connection.set_trace_callback(lambda sql: sql.startswith(counted) and count_write())
        return connection

    def grade_after_barrier(read, settings):
        if barrier:
            with contextlib.suppress(Exception):  # only the first submissions meet
                barrier.wait(60)
                barrier.abort()
        return grade_file(read, settings)

    sys.addaudithook(lambda event, _: event == "os.rename" and count_write())
    with replace_execution() as executed, mock.patch("sqlite3.connect", connect_traced):
        executed.side_effect = grade_after_barrier
        run_command(directory, *arguments)
