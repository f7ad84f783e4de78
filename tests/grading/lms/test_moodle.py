"""The round trip to Moodle, against a model of the importer of versions 4.5 and 5.3."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
from submissions import edit_csv, get_section, read_csv

from teachkit.classroom.lms import upload as upload_module

FULL, HALF, ZERO = b"04 1 2 2 3 2 4", b"04 0 0 0 3 0 4", b"04 0 0 0 0 0 0"
WORKSHEET = """\
Identifier,"Full name","Email address",Status,Group,Grade,"Maximum grade","Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 7","Ada Lee",ada@example.org,"Submitted for grading -  - ",Red,,100.00,Yes,"Wednesday, 6 January 2027, 2:27 PM",-,
"Participant 8","Ada Lee",lee@example.org,"Submitted for grading - 3 hours 10 mins late -  - ",Red,,100.00,Yes,-,-,
"Participant 9","Bo Wu",bo@example.org,"No submission - Assignment is overdue by: 2 days -  - ",Default group,,100.00,Yes,-,-,Ill
"""  # noqa: E501
GERMAN = """\
ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in7;Ada Lee;Abgegeben;Red;;100,00;-;Mittwoch, 6. Januar 2027, 14:27;
Teilnehmer/in8;Ada Lee;Abgegeben;Red;;100,00;-;-;
Teilnehmer/in9;Bo Wu;Keine Abgabe;Default group;;100,00;-;-;
"""  # noqa: E501


def get_path(number, name="Ada Lee"):
    return f"{name}_{number}_assignsubmission_file/a.ipynb"


@dataclass
class GradeRecord:
    modified: datetime
    grade: float | None = None
    comment: str = ""


class FakeMoodle:
    """Each participant has a record, as after a feedback zip or a visit to the grader."""

    def __init__(self):
        self.time = datetime(2027, 1, 7, tzinfo=UTC)
        self.records = {number: GradeRecord(self.time) for number in (7, 8, 9)}

    def now(self, _timezone=None):
        self.time += timedelta(minutes=10)
        return self.time

    def import_rows(self, rows):
        for row in rows:
            record, modified = (
                self.records[int(row["Identifier"].split()[1])],
                row["Last modified (grade)"],
            )
            if modified == "-" or record.modified > datetime.fromisoformat(modified) + timedelta(
                minutes=1
            ):
                continue
            record.comment = row.get("Feedback comments", record.comment)
            if 0 < float(row["Grade"] or 0) <= 100:
                record.grade, record.modified = round(float(row["Grade"]), 5), self.now()
        return [record.grade for record in self.records.values()]


@pytest.fixture
def moodle(monkeypatch):
    monkeypatch.setattr(upload_module, "datetime", site := FakeMoodle())
    return site


def test_every_grade_arrives_and_newer_work_on_the_site_is_kept(moodle, fill_gradebook, tmp_path):
    files = {get_path(7): FULL, get_path(8): HALF, get_path(9, "Bo Wu"): HALF}
    moodle.records[8].comment = "Typed after the download."
    assert moodle.import_rows(fill_gradebook(files, WORKSHEET)) == [100, 50, 50]
    assert [row["late"] for row in read_csv(tmp_path / "grades.csv")] == ["", "late", ""]
    moodle.records[9] = GradeRecord(moodle.now(), 60)
    # The regrade uses the same worksheet, which shows none of this.
    assert moodle.import_rows(fill_gradebook(files | {get_path(7): ZERO}, WORKSHEET)) == [0, 50, 60]
    assert moodle.records[8].comment == "Typed after the download."


def test_grade_arrives_although_its_first_export_was_never_uploaded(moodle, fill_gradebook):
    fill_gradebook({get_path(7): FULL}, WORKSHEET)
    assert moodle.import_rows(fill_gradebook({get_path(8): HALF}, WORKSHEET)) == [100, 50, None]


def test_grade_that_the_site_cannot_import_is_listed(moodle, fill_gradebook, tmp_path):
    fill_gradebook({get_path(7): FULL, get_path(8): HALF}, WORKSHEET)
    edit_csv(
        tmp_path / "grades.csv", "student_id", {"7": {"adjustment": "+1"}, "8": {"score": "EX"}}
    )
    assert moodle.import_rows(fill_gradebook({}, WORKSHEET)) == [100, None, None]
    assert get_section(fill_gradebook.printed, "Above the site's") == ["Ada Lee: 107.14"]
    assert get_section(fill_gradebook.printed, "Has a score that") == ["Ada Lee: EX"]


def test_typed_comment_is_uploaded_and_erases_no_other(moodle, fill_gradebook, tmp_path):
    moodle.records[9].comment = "Ill"
    fill_gradebook({get_path(8): HALF, get_path(9, "Bo Wu"): HALF}, WORKSHEET)
    comment = {"Participant 8": {"Feedback comments": "Better,\nbut late"}}
    edit_csv(tmp_path / "grades-gradebook.csv", "Identifier", comment)
    assert moodle.import_rows(fill_gradebook({get_path(8): FULL}, WORKSHEET)) == [None, 100, 50]
    assert [record.comment for record in moodle.records.values()] == [
        "",
        "Better,\nbut late",
        "Ill",
    ]


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
def test_feedback_has_the_downloads_prefixes(fill_gradebook, read_feedback_zip, separator):
    prefixes = [f"Ada Lee_{number}_assignsubmission_file{separator}" for number in (7, 8)]
    rows = fill_gradebook({f"{prefixes[0]}a.ipynb": FULL, f"{prefixes[1]}a.ipynb": HALF}, WORKSHEET)
    assert [row["Grade"] for row in rows] == ["100.00", "50.00"]
    assert list(read_feedback_zip()) == [f"{prefix}feedback.html" for prefix in prefixes]


def test_last_weeks_edits_do_not_become_this_weeks_grade(fill_gradebook, tmp_path):
    fill_gradebook({get_path(7): FULL}, WORKSHEET)
    edit_csv(tmp_path / "grades-gradebook.csv", "Identifier", {"Participant 7": {"Grade": "5"}})
    files = {get_path(7): b"05 1 2 2 3 4"}
    with pytest.raises(SystemExit, match="sets 04 and 05"):
        fill_gradebook(files, WORKSHEET)
    assert fill_gradebook(files, WORKSHEET, "--set", "05")[0]["Grade"] == "100.00"
    assert fill_gradebook({}, WORKSHEET, "--set", "04")[0]["Grade"] == "5.00"


@pytest.mark.parametrize(
    ("worksheet", "delimiter", "grades", "date_heading"),
    [
        (WORKSHEET, ",", ["100.00", "100.00", "0.000001"], "Last modified (grade)"),
        (GERMAN, ";", ["100,00", "100,00", "0,000001"], "Zuletzt geändert (Bewertung)"),
    ],
    ids=["English", "German"],
)
def test_group_number_is_not_a_participants(
    fill_gradebook, worksheet, delimiter, grades, date_heading
):
    files = {get_path(9, "Red"): FULL, "Default group_assignsubmission_file/a.ipynb": ZERO}
    rows = fill_gradebook(files, worksheet, delimiter=delimiter)
    assert [[*row.values()][2] for row in rows] == grades and [*rows[0]][3:] == [date_heading]


def test_anonymous_marking_matches_by_number(fill_gradebook):
    worksheet = re.sub(r"(?m)^([^,]*),[^,]*,[^,]*", r"\1", WORKSHEET)
    rows = fill_gradebook({get_path(8, "Participant"): HALF}, worksheet)
    assert [(row["Identifier"], row["Grade"]) for row in rows] == [("Participant 8", "50.00")]


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (get_path(9, "Cy Fox"), "number 9 is Bo Wu"),
        ("wubo_9_9001_a.ipynb", "from Canvas"),
        ("ada lee.ipynb", "2 students"),
    ],
)
def test_doubtful_match_grades_nobody(fill_gradebook, path, reason):
    assert fill_gradebook({path: FULL}, WORKSHEET) == []
    assert reason in get_section(fill_gradebook.printed, "Not found")[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("Red,,100.00", "Red,,n/a", "maximum grade"), ("modified (grade)", "seen", "Moodle needs")],
)
def test_unusable_worksheet_is_refused(fill_gradebook, old, new, message):
    with pytest.raises(SystemExit, match=message):
        fill_gradebook({get_path(7): FULL}, WORKSHEET.replace(old, new))
