"""The process that runs a student's notebook. It receives no expected values, and gives no scores.

`executor.py` is the other side of the protocol.
"""

import contextlib
import gc
import inspect
import os
import pickle
import random
import sys
import threading
from pathlib import Path

import numpy as np

import teachkit
from teachkit.classroom.execution import protocol
from teachkit.classroom.execution.sandboxes import MAX_MEMORY_BYTES
from teachkit.classroom.execution.shell import GradingShell
from teachkit.exercises import notebook
from teachkit.exercises.challenge.rows import normalize_id
from teachkit.exercises.errors import is_blank
from teachkit.exercises.invocation import invoke_answer
from teachkit.files import write_file_atomically


class Worker:
    """Runs cells as Jupyter's kernel does, but forwards `tk.check` to the grader."""

    def __init__(self) -> None:
        self.commands, self.events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        null_device = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):  # output is discarded, and input() fails at once
            os.dup2(null_device, descriptor)
        self.variables: dict[str, str] = {}  # these four are keyed by exercise
        self.latest_answers: dict[str, object] = {}  # the variable's last value that is not blank
        self.checked_answers: dict[str, object] = {}  # the argument of the last check
        self.unchecked: set[str] = set()  # the variable has changed since the last check
        self.lock = threading.RLock()  # the notebook may check from several threads
        self.shell = GradingShell.create()
        self.shell.send_event, self.shell.after_statement = self.send_event, self.record_answers
        for module in (teachkit, notebook):
            vars(module).update(check=self.check, sample=self.sample, tally=self.tally)
            vars(module).update(hint=do_nothing, hand_in=do_nothing)

    def send_event(self, event: protocol.Event) -> protocol.Command:
        with self.lock:
            self.events.write(protocol.encode_event(event))
            self.events.flush()
            try:
                return pickle.load(self.commands)
            except EOFError:
                os._exit(0)

    def serve_forever(self) -> None:
        while True:
            match self.send_event(protocol.Idle([*self.latest_answers], [*self.unchecked])):
                case protocol.Initialize(variables, files):
                    self.variables = dict(variables)
                    for name, content in files.items():
                        write_file_atomically(Path(name), content)
                case protocol.RunCell(source):
                    self.shell.run_cell(source, store_history=True)
                case protocol.RunCheck(name):
                    answers = (
                        self.latest_answers if name in self.unchecked else self.checked_answers
                    )
                    self.check(name, answers.get(name))

    def check(self, name: str, answer: object, seed: int | None = None) -> object:
        with self.lock:
            self.record_answers()
            command = self.send_event(protocol.CheckCalled(str(name), _get_source(answer)))
            while isinstance(command, protocol.InvokeAnswer):
                try:
                    reply = invoke_answer(answer, command.arguments, command.forbid)
                    command = self.send_event(reply)
                except MemoryError:
                    os._exit(1)
        result = _unwrap_command(command)
        if not is_blank(answer):
            self.checked_answers[name] = answer
            self.unchecked.discard(name)
        return result

    def sample(self, name: str, student_id: str) -> object:
        event = protocol.SampleCalled(str(name), normalize_id(student_id))
        return _unwrap_command(self.send_event(event))

    def tally(self, number: str | int) -> None:
        self.send_event(protocol.TallyCalled(str(number).zfill(2)))

    def record_answers(self) -> None:
        namespace = self.shell.user_ns
        for name, variable in self.variables.items():
            value = namespace.get(variable)
            if not is_blank(value):
                if value is not self.latest_answers.get(name):
                    self.latest_answers[name] = value
                    self.unchecked.add(name)
            elif variable in namespace and name in self.latest_answers:
                # A duplicate of a blank cell must not overwrite the answer above it.
                namespace[variable] = self.latest_answers[name]


def do_nothing(*args: object, **kwargs: object) -> None:
    """Replace a function that only displays something."""


def _unwrap_command(command: protocol.Command) -> object:
    if isinstance(command, protocol.Raise):
        raise ValueError(command.message)
    return command.value if isinstance(command, protocol.Return) else None


def _get_source(answer: object) -> str:
    with contextlib.suppress(Exception):
        function = getattr(answer, "fit_predict", answer)
        return inspect.getsource(function)[:20_000]  # type: ignore[arg-type]
    return ""


def limit_resources() -> None:
    """Set limits that act at once. The grader also polls memory and processes, on every system."""
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_AS: MAX_MEMORY_BYTES,
            resource.RLIMIT_FSIZE: 10_000_000,
            resource.RLIMIT_NOFILE: 128,
            resource.RLIMIT_CORE: 0,
        }
        for kind, limit in limits.items():
            resource.setrlimit(kind, (limit, limit))
        with contextlib.suppress(OSError):  # the OOM killer then spares the grader
            Path("/proc/self/oom_score_adj").write_text("1000")


def make_randomness_repeatable() -> None:
    """Seed the global generators, and the entropy that unseeded ones draw from the system."""
    entropy, seed_generator = random.Random(0), random.Random.seed

    def seed_from_entropy(self: random.Random, a: int | None = None, version: int = 2) -> None:
        seed_generator(self, entropy.getrandbits(128) if a is None else a, version)

    def reseed_child() -> None:
        entropy.seed(entropy.getrandbits(128))
        random.seed()

    random.Random.seed = seed_from_entropy  # type: ignore[method-assign, assignment]
    # `secrets` and NumPy's SeedSequence draw from SystemRandom, which has its own alias of urandom.
    vars(random).update(seed=random.seed.__self__.seed, _urandom=entropy.randbytes)  # type: ignore[attr-defined]
    vars(os).update(urandom=entropy.randbytes)
    if hasattr(os, "register_at_fork"):  # each child gets a stream of its own
        os.register_at_fork(before=entropy.random, after_in_child=reseed_child)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002


if __name__ == "__main__":
    limit_resources()
    gc.set_threshold(100_000)  # most of the time goes to imports, which leave no garbage
    make_randomness_repeatable()
    Worker().serve_forever()
