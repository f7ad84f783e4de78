"""Invoking a learner's answer.

The notebook's `check` and the grader's worker both call `invoke_answer`, so they evaluate alike.
"""

import json
import sys
import threading
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from types import FrameType

from teachkit.exercises.entry import Entry
from teachkit.exercises.errors import explain_error, is_blank
from teachkit.exercises.replies import Blank, Failure, ForbiddenCall, Reply, Value

LIBRARIES = {"teachkit", "sklearn", "scipy", "numpy", "pandas", "statistics", "statsmodels"}
MONITORING_TOOL_ID = 4  # a slot of sys.monitoring that no debugger or profiler uses
_monitoring_lock = threading.RLock()


def invoke_answer(
    answer: object, arguments: Sequence[object] | None, forbid: Sequence[str] = ()
) -> Reply:
    """Call `answer` with `arguments` or, if they are None, return it as a value."""
    if is_blank(answer):
        return Blank()
    if isinstance(answer, Entry):  # without arguments, an entry returns its id and its claim
        id_and_claim = [answer.student_id, answer.claim]
        answer, arguments = (answer.fit_predict, arguments) if arguments else (id_and_claim, None)
    forbidden_calls: list[str] = []
    reply: Reply
    try:
        with warnings.catch_warnings(action="ignore"):  # a warning is not a wrong answer
            if arguments is not None:
                if not callable(answer):
                    return Failure("The answer must be a function. Pass its name, without ().")
                answer = _call_monitored(answer, arguments, forbid, forbidden_calls)
            reply = Value(json.loads(json.dumps(answer, default=_convert_to_json)))
    except MemoryError:  # the process is no longer fit to run other answers
        raise
    except _NotSerializableError as error:
        reply = Failure(f"The answer must be numbers, text or arrays, not {error}.")
    except (Exception, SystemExit) as error:
        message = explain_error(error)
        reply = Failure(message, type(error).__name__) if message else Blank()
    return ForbiddenCall(forbidden_calls[0]) if forbidden_calls else reply


def _call_monitored(
    function: Callable[..., object],
    arguments: Sequence[object],
    forbid: Sequence[str],
    forbidden_calls: list[str],
) -> object:
    """Call `function`, and append the first forbidden name that runs to `forbidden_calls`."""
    monitoring, thread_id = sys.monitoring, threading.get_ident()

    def on_function_start(*_: object) -> object:
        if threading.get_ident() != thread_id:
            return None
        name = _find_forbidden_name(frame := sys._getframe(1), forbid)
        if name and not forbidden_calls and not _is_importing(frame):
            forbidden_calls.append(name)
        return None if name else monitoring.DISABLE  # allowed code is inspected only once

    with _monitoring_lock:
        event = monitoring.events.PY_START
        monitoring.use_tool_id(MONITORING_TOOL_ID, "teachkit")
        try:
            monitoring.register_callback(MONITORING_TOOL_ID, event, on_function_start)
            monitoring.restart_events()  # this exercise may forbid what the last one allowed
            monitoring.set_events(MONITORING_TOOL_ID, event if forbid else 0)
            value = function(*arguments)
            return list(value) if isinstance(value, Iterator) else value  # a generator runs now
        finally:
            monitoring.set_events(MONITORING_TOOL_ID, 0)
            monitoring.free_tool_id(MONITORING_TOOL_ID)


def _find_forbidden_name(frame: FrameType, forbid: Sequence[str]) -> str | None:
    module, names = str(frame.f_globals.get("__name__")), frame.f_code.co_qualname.split(".")
    if module.partition(".")[0] not in LIBRARIES or module == __name__:
        return None
    matches = (name for name in forbid if name in names or f"{module}.".startswith(f"{name}."))
    return next(matches, None)


def _is_importing(frame: FrameType | None) -> bool:
    """Return whether `frame` runs as part of an import, which does not count as a call."""
    while frame is not None and frame.f_code is not _call_monitored.__code__:
        if frame.f_code.co_name in ("<module>", "__getattr__"):
            return True
        frame = frame.f_back
    return False


class _NotSerializableError(Exception):
    """The value has no JSON representation."""


def _convert_to_json(value: object) -> object:
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Collection | Iterator):
        return list(value)
    raise _NotSerializableError(f"a {type(value).__name__}")
