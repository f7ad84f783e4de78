"""Recovering a result's messages from a feedback page of format 1 or 2."""

import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from teachkit.classroom.execution.results import CellError, CheckResult
from teachkit.exercises.evaluator import CheckStatus, format_title

GENERATED_TEXT_PATTERN = re.compile(
    r"Feedback for |File: |Exercises \w+: |not graded: |The notebook showed |A notebook's outputs |"
    r"Checks that draw |Your answers were run |This costs no points |Cell \d+: |Comment: |In all: |"
    r"[\w-]+: (not marked yet|[\d.,]+ of \d+)$"
)


@dataclass(frozen=True)
class LegacyPage:
    checks: list[CheckResult] = field(default_factory=list)
    cell_errors: tuple[CellError, ...] = ()
    shortfall: tuple[str, ...] = ()
    is_edited: bool = False  # it has text that neither format wrote


def parse_page(content: bytes) -> LegacyPage:
    page = BeautifulSoup(content, "html.parser", from_encoding="utf-8")
    for element in page.find_all("br"):
        element.replace_with("\n")
    for element in page.find_all("code"):
        element.replace_with(f"`{element.get_text()}`")
    checks = [check for row in page.find_all("tr") if (check := _parse_check(row))]
    cell_errors = []
    for source in page.find_all("pre"):
        paragraph = source.find_previous("p")
        if paragraph and (match := re.fullmatch(r"(?s)Cell (\d+): (.*)", paragraph.get_text())):
            cell_errors.append(CellError(int(match[1]), source.get_text(), match[2]))
    shortfall = []
    if (causes := page.find("ul")) and (summary := causes.find_previous("p")):
        shortfall = [each.get_text() for each in [summary, *causes.find_all("li")]]
    for element in page.find_all(["title", "style", "table", "ul", "pre", "blockquote", "h2"]):
        element.extract()
    for element in page.find_all(["h1", "p"]):
        if GENERATED_TEXT_PATTERN.match(element.get_text()):
            element.extract()
    return LegacyPage(checks, tuple(cell_errors), tuple(shortfall), bool(page.get_text().strip()))


def infer_status(points: float, max_points: float) -> CheckStatus:
    if points >= max_points:
        return CheckStatus.CORRECT if max_points else CheckStatus.RECEIVED
    return CheckStatus.PARTLY_CORRECT if points else CheckStatus.INCORRECT


def _parse_check(row: Tag) -> CheckResult | None:
    cells = [cell.get_text().strip() for cell in row.find_all("td")]
    if len(cells) != 3 or not (match := re.fullmatch(r"(?:(\d+|\?) of (\d+))?", cells[1])):
        return None
    title, _, message = cells
    name = title.removesuffix(format_title("", hidden=True))
    points, max_points = int(match[1]) if match[1] not in (None, "?") else 0, int(match[2] or 0)
    status = CheckStatus.FAULTY_CHECK if match[1] == "?" else infer_status(points, max_points)
    return CheckResult(name, status, points, max_points, message, hidden=name != title)
