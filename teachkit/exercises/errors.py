"""Explaining an exception in a learner's code, and detecting an answer that is still a stub."""

import dis
import inspect
import linecache
import traceback
from types import CodeType, FrameType

from teachkit.exercises.entry import Entry

# The opcode prefixes that `raise NotImplementedError` compiles to, with or without a message.
STUB_OPCODES = ("RESUME", "NOP", "LOAD_GLOBAL", "LOAD_CONST", "PUSH_NULL", "CALL", "RAISE")


def is_blank(answer: object) -> bool:
    """Return whether `answer` is still the stub or placeholder that was handed out."""
    if isinstance(answer, Entry):
        return is_blank(answer.fit_predict)
    if inspect.isfunction(answer):
        return _is_stub(answer.__code__)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


def explain_error(error: BaseException) -> str | None:
    """Return a message for an error caught around a learner's code, or None if that is a stub."""
    frames = list(traceback.walk_tb(error.__traceback__))
    caller_globals = frames[0][0].f_globals if frames else None
    called = [(frame, line) for frame, line in frames if frame.f_globals is not caller_globals]
    summary = f"Your code raised {type(error).__name__}: {error}"[:400].removesuffix(": ")
    if not called:
        return None if isinstance(error, NotImplementedError) else summary
    learner_frames = [each for each in called if each[0].f_globals is called[0][0].f_globals]
    frame, line = learner_frames[-1]
    code = frame.f_code
    if not (isinstance(error, NotImplementedError) and learner_frames[-1] == called[-1]):
        return f"{summary}\n{_describe_location(frame, line)}"
    if not _is_stub(code):
        return f"Remove the line `raise NotImplementedError` from `{code.co_name}` (line {line})."
    if len(learner_frames) > 1:
        return f"This answer calls `{code.co_name}`, which you have not written yet."
    return None


def _describe_location(frame: FrameType, line: int) -> str:
    name = frame.f_code.co_name
    text = linecache.getline(frame.f_code.co_filename, line).strip()[:120]
    function = "" if name.startswith("<") else f", in `{name}`"
    return f"It happened on line {line} of its cell{function}" + (f": `{text}`" if text else ".")


def _is_stub(code: CodeType) -> bool:
    # The compiler drops the code below a `raise`, but keeps the names that it uses.
    return code.co_names == ("NotImplementedError",) and all(
        instruction.opname.startswith(STUB_OPCODES) for instruction in dis.get_instructions(code)
    )
