"""The round trip to Brightspace, held to its documented formats. No live site is tried."""

import pytest
from submissions import edit_csv, get_section, read_csv

FULL, HALF, ZERO = b"04 1 2 2 3 2 4", b"04 0 0 0 3 0 4", b"04 0 0 0 0 0 0"
GRADEBOOK = """\
OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,HW 4 Points Grade <Numeric MaxPoints:20 Weight:10 Category:Homework>,End-of-Line Indicator
#0071,#alee,Lee,Ada,5,,#
#0072,#bwu,Wu-Li,Bo,4,,#
#0073,#croy,Roy,Cy,3,,#
#0074,#dkim,Kim,Di,2,,#
"""  # noqa: E501
SPELLINGS = {
    "US": ["Sep 30, 2026 1105 AM", "Oct 1, 2026 926 AM"],
    "noon": ["Oct 1, 2026 1205 PM", "Oct 1, 2026 126 PM"],
    "day first": ["30 September, 2026 1105PM", "1 October, 2026 926AM"],
    "numeric": ["28.09.2026 1426", "03.10.2026 0926"],
    "24 hours": ["Oct 1, 2026 926", "Oct 1, 2026 2105"],
}


def build_download(times=SPELLINGS["US"], separator="/"):
    return {
        f"397063-2557369 - Ada Lee - {times[0]}{separator}hw - 4.ipynb": FULL,
        f"397063-2557369 - Ada Lee - {times[1]}{separator}hw - 4.ipynb": HALF,
        f"397064-2557369 - Bo Wu-Li - {times[0]}{separator}a_101_9001_b.ipynb": FULL,
        f"397065-2557369 - Cy Roy - {times[0]}{separator}a.ipynb": ZERO,
        "index.html": b"<html>",
    }


@pytest.mark.parametrize("separator", ["/", " - "])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_student_gets_their_last_attempt(
    fill_gradebook, read_feedback_zip, tmp_path, spelling, separator
):
    times = SPELLINGS[spelling]
    fill_gradebook(build_download(times, separator), GRADEBOOK, "--column", "HW 4")
    assert len(read_csv(tmp_path / "grades.csv")) == 3
    assert (tmp_path / "grades-gradebook.csv").read_text("utf-8-sig").splitlines() == [
        "OrgDefinedId,Username,HW 4 Points Grade,End-of-Line Indicator",
        "#0071,#alee,10.00,#",
        "#0072,#bwu,20.00,#",
        "#0073,#croy,0.00,#",
    ]
    assert (
        b"7 of 14"
        in read_feedback_zip()[f"397063-2557369 - Ada Lee - {times[1]}{separator}feedback.html"]
    )


def test_namesakes_need_their_ids(fill_gradebook, tmp_path):
    files = build_download() | {"397066-2557369 - Cy Roy - Oct 1, 2026 926 AM/a.ipynb": FULL}
    rows = fill_gradebook(files, GRADEBOOK, "--column", "HW 4")
    assert len(rows) == len(get_section(fill_gradebook.printed, "Not found")) == 2
    ids = {"397065": {"student_id": "73"}, "397066": {"student_id": "dkim"}}
    edit_csv(tmp_path / "grades.csv", "student_id", ids)
    edit_csv(tmp_path / "grades-gradebook.csv", "Username", {"#alee": {"HW 4 Points Grade": "11"}})
    rows = fill_gradebook({}, GRADEBOOK, "--column", "HW 4")
    assert [row["HW 4 Points Grade"] for row in rows] == ["11.00", "20.00", "0.00", "20.00"]


@pytest.mark.parametrize(
    "times", [["28 nov 2026 1426", "3 dic 2026 926"], ["28-09-2026 1426", "03-10-2026 926"]]
)
def test_attempts_in_an_unknown_order_are_both_graded(fill_gradebook, tmp_path, times):
    fill_gradebook(build_download(times), GRADEBOOK, "--column", "HW 4")
    assert [row["score"] for row in read_csv(tmp_path / "grades.csv")].count("7") == 1
    assert len(get_section(fill_gradebook.printed, "Has several rows")) == 1
