"""Rendering each student's feedback page from their grade record."""

import html
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import jinja2
from markupsafe import Markup

from teachkit.classroom.execution.results import CheckResult
from teachkit.classroom.grading.records import Column, GradeRecord
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.sheets import format_number, parse_number
from teachkit.exercises.evaluator import render_html
from teachkit.files import PRIVATE_DIRECTORY_MODE, write_file_atomically

_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
)
_environment.filters |= {
    "number": format_number,
    "message": lru_cache(1000)(lambda text: Markup(render_html(text))),  # most messages repeat
    "multiline": lambda text: Markup(html.escape(text).replace("\n", "<br>")),
}
_macros = vars(_environment.get_template("feedback.html").module)


class FeedbackLine(NamedTuple):
    """A row of the page's table. The points of all rows add up to the score."""

    title: str
    points: str
    comment: str
    answer: str = ""


@dataclass(frozen=True)
class FeedbackPage:
    name: str  # of the student
    body: str  # HTML

    @classmethod
    def from_html(cls, name: str, content: bytes) -> Self:
        """Return the page that was saved as `content`."""
        body = content.decode(errors="replace").rpartition("</style>")[2]
        return cls(name, body.replace("</html>", "").strip())

    def to_html(self) -> bytes:
        return f"{_macros['head'](self.name)}\n{self.body}\n</html>\n".encode(errors="replace")


def render_feedback(record: GradeRecord) -> FeedbackPage:
    name = (record.roster_match and record.roster_match.names) or record.name
    body = _macros["body"](name, record, record.result, list_feedback_lines(record))
    return FeedbackPage(name, str(body))


def list_feedback_lines(record: GradeRecord) -> list[FeedbackLine]:
    lines, checks = [], record.result.checks if record.result else ()
    for name, max_points in record.max_points.items():
        points = record.points[name]
        own_checks = [check for check in checks if check.exercise_name == name]
        if written := record.written_scores.get(name):
            text = "not marked yet" if points is None else _format_fraction(points, max_points)
            lines.append(FeedbackLine(name, text, written.comment, written.answer.text))
        elif name in record.overrides:
            comments = [_get_comment(check) for check in own_checks if not check.status.is_pass]
            comment = "\nThe check said: ".join(["Your instructor gave these points.", *comments])
            lines.append(FeedbackLine(name, _format_fraction(points, max_points), comment))
        else:
            for check in own_checks:
                earned = None if points is None else check.points
                text = _format_fraction(earned, check.max_points) if check.max_points else ""
                lines.append(FeedbackLine(check.title, text, _get_comment(check)))

    total = record.points_sum
    if (typed := parse_number(record.typed_score)) is not None:
        change = format_number(typed) if total is None else _format_change(typed - total)
        comment = f"Your instructor set the total to {format_number(typed)}."
        lines = [] if total is None else lines
        lines.append(FeedbackLine("Manual score", change, comment))
        total = typed
    if adjustment := record.adjustment:
        change = "" if total is None else _format_change(adjustment.apply(total) - total)
        share = f"{adjustment} of your total." if adjustment.is_percentage else ""
        comment = f"{share} {record.edits.get(Column.ADJUSTMENT_REASON, '')}".strip()
        lines.append(FeedbackLine("Adjustment", change or str(adjustment), comment))
    return lines


def write_feedback_pages(
    store: GradeStore, directory: Path, pages: dict[str, FeedbackPage]
) -> tuple[dict[str, FeedbackPage], list[Path]]:
    """Write the `pages` that have changed, and delete those of rows that were replaced.

    A page that was edited by hand stays until its grade changes, and is then renamed.
    Return the pages as they are on disk, and the new paths of those that were renamed.
    """
    exported_hashes = store.load_page_hashes()
    contents = {name: page.to_html() for name, page in pages.items()}
    kept, renamed, outdated = {}, [], []
    directory.mkdir(PRIVATE_DIRECTORY_MODE, parents=True, exist_ok=True)
    for name in {**exported_hashes, **contents}:
        path, hashes = directory / name, exported_hashes.get(name, [])
        saved = path.read_bytes() if path.is_file() else None
        is_changed = name not in contents or hashes[-1:] != [compute_hash(contents[name])]
        if saved is not None and saved != contents.get(name) and compute_hash(saved) not in hashes:
            if not is_changed:
                kept[name] = FeedbackPage.from_html(pages[name].name, saved)
                continue
            renamed.append(
                path.replace(path.with_stem(f"{path.stem}-edited-{compute_hash(saved)[:6]}"))
            )
        if name not in contents:
            path.unlink(missing_ok=True)
            continue
        if is_changed:
            store.add_page_hash(name, compute_hash(contents[name]))
        if saved != contents[name]:
            outdated.append(name)
    store.commit()  # first, so that an interrupted write does not look like a manual edit
    for name in outdated:
        write_file_atomically(directory / name, contents[name], private=True)
    return pages | kept, renamed


def _get_comment(check: CheckResult) -> str:
    # The error of a faulty hidden check could quote its inputs.
    message = "" if check.hidden and check.is_faulty else check.message
    return message or f"{check.status.capitalize()}."


def _format_fraction(points: float | None, max_points: float) -> str:
    return f"{format_number(points) or '?'} of {format_number(max_points)}"


def _format_change(points: float) -> str:
    return f"+{format_number(points)}" if points > 0 else format_number(points)
