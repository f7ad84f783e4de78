"""The round trip to Canvas, held to the rules in its importer's source. No live site is tried."""

import io
import re
import zipfile

import nbformat
import pytest
from spreadsheets import SPREADSHEETS, read_rows
from submissions import edit_csv, get_section, read_csv, zipped

FULL, HALF, ZERO = b"04 1 2 2 3 2 4", b"04 0 0 0 3 0 4", b"04 0 0 0 0 0 0"
HOMEWORK = "Homework 4 (502)"
GRADEBOOK = f"""\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 3 (501),{HOMEWORK},Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,20.00,(read only)
"Lee, Ada",101,0071,alee,A,9.00,,90.00
"Wu, Bo",102,0072,bwu,A,8.00,,80.00
"Nowak, Łukasz",103,0073,lnowak,B,7.00,,70.00
"Roy, Di",104,0074,droy,B,6.00,,
"Kim, Ed",105,0075,ekim,B,5.00,,
"""
ADA, BO = "leeada_101_9001_04_ridge.ipynb", "wubo_LATE_102_9002_a.ipynb"
DOWNLOAD = {
    ADA: FULL,
    BO: HALF,
    "roydi_104_link.html": b"<html>",
    "team_1_105_9003_a.ipynb": ZERO,
    "gone_999_9004_a.ipynb": FULL,
}


@pytest.fixture
def upload(fill_gradebook):
    """Return what Canvas's importer would post: every cell of every assignment's column."""

    def import_grades(files, gradebook=GRADEBOOK, *options):
        rows = fill_gradebook(files, gradebook, "--column", "homework 4", *options)
        for row in rows:
            assert re.fullmatch(
                r"Student,ID,(SIS User ID,SIS Login ID,)?Section,Homework 4 \(502\)", ",".join(row)
            )
        return {row["ID"]: row[HOMEWORK] for row in rows}

    return import_grades


def set_grades(**grades):
    """Return a new download, with these grades by login."""
    text = GRADEBOOK
    for login, grade in grades.items():
        text = re.sub(rf"({login},\w,[\d.]+,)", rf"\g<1>{grade}", text)
    return text


def test_upload_holds_only_this_assignments_grades(upload, fill_gradebook, read_feedback_zip):
    assert upload(DOWNLOAD) == {"101": "20.00", "102": "10.00", "105": "0.00"}
    printed = fill_gradebook.printed
    assert get_section(printed, "Handed in nothing") == ["Nowak, Łukasz"]
    assert get_section(printed, "Handed in, but") == ["Roy, Di"]
    assert get_section(printed, "Late") == ["wubo"]
    assert get_section(printed, "Groups") == ["team_1: Kim, Ed"]
    assert get_section(printed, "Not found")[0].startswith("gone_999")
    # Canvas takes the first two all-digit parts for the user and the attachment.
    files = {
        tuple(filter(str.isdigit, n.split("_")))[:2]: c for n, c in read_feedback_zip().items()
    }
    assert set(files) == {("101", "9001"), ("102", "9002"), ("105", "9003")}
    assert b"7 of 14" in files["102", "9002"]


def test_feedback_has_the_format_of_the_submitted_file(upload, fill_gradebook, read_feedback_zip):
    archive = zipped(io.BytesIO(), {"a.ipynb": FULL}).getvalue()
    upload(
        {
            ADA: FULL + b"|$x$\n\n# <b>",
            "wubo_102_9002_a.zip": archive,
            "kimed_105_9003_a.pdf": b"%PDF",
        }
    )
    files = read_feedback_zip()
    notebook = nbformat.reads(files.pop("leeada_101_9001_feedback.ipynb").decode(), 4)
    nbformat.validate(notebook)
    [cell] = notebook.cells
    assert "Feedback for Lee, Ada" in cell.source and not re.search(r"\n|\$|<b>", cell.source)
    assert zipfile.ZipFile(io.BytesIO(files.pop("wubo_102_9002_feedback.zip"))).namelist() == [
        "feedback.html"
    ]
    assert not files and get_section(fill_gradebook.printed, "Feedback that")[0].startswith(
        "Kim, Ed"
    )


def test_split_names(upload):
    gradebook = GRADEBOOK.replace("Student,", "LastName,FirstName,").replace(
        "Possible,", "Possible,,"
    )
    gradebook = re.sub(r'"(\w+), (\w+)"', r"\1,\2", gradebook).replace(",Manual", ",,Manual")
    assert upload({ADA: FULL, "bo wu.ipynb": HALF}, gradebook) == {"101": "20.00", "102": "10.00"}


@pytest.mark.parametrize(
    ("points", "grade"),
    [('"1,000"', "500.00"), ('"1,000.00"', "500.00"), ('"1.000,00"', "500,00"), ('"2,50"', "1,25")],
)
def test_points_possible_in_any_locale(upload, points, grade):
    assert upload({BO: HALF}, GRADEBOOK.replace("20.00", points)) == {"102": grade}


def test_regrade_changes_our_grades_and_keeps_those_entered_on_the_site(upload, fill_gradebook):
    upload(DOWNLOAD)
    # Canvas has deducted 2 for lateness, and an assistant has changed Ed's grade.
    download = set_grades(alee="20.00", bwu="8.00", ekim="3.00")
    assert upload({}, download) == {}
    assert get_section(fill_gradebook.printed, "Already graded") == ["Kim, Ed: 3.00, not 0.00"]
    assert upload(DOWNLOAD, download, "--seconds", 20) == {"102": "11.43"}
    assert upload(DOWNLOAD, download) == {"102": "10.00"}  # the site may have 11.43 by now
    assert upload({}, download) == {"102": "10.00"}


def test_zero_for_missing_work_gives_way_to_a_late_submission(upload):
    download = set_grades(alee="0.00", bwu="0.00", lnowak="0.00")
    assert upload({ADA: FULL, BO: HALF, "lnowak.ipynb": FULL}, download) == {
        "102": "10.00",
        "103": "20.00",
    }


def test_student_without_the_assignment_is_left_out(upload, fill_gradebook):
    assert upload({ADA: FULL, BO: HALF}, set_grades(bwu="N/A", ekim="N/A")) == {"101": "20.00"}
    assert get_section(fill_gradebook.printed, "Not assigned") == ["Wu, Bo"]
    assert not get_section(fill_gradebook.printed, "Already graded")


def test_edits_anywhere_survive_a_late_submission(upload, tmp_path, read_feedback_zip):
    upload(DOWNLOAD)
    edit_csv(
        tmp_path / "grades.csv", "student", {"roydi": {"score": "3.5"}, "team_1": {"score": "ex"}}
    )
    edit_csv(tmp_path / "grades-gradebook.csv", "ID", {"101": {HOMEWORK: "18"}})
    late = {"wubo_LATE_102_9010_b.ipynb": FULL, "lnowak.ipynb": HALF}
    for files in (late, {ADA: HALF}):
        expected = {"101": "18.00", "102": "20.00", "103": "10.00", "104": "5.00", "105": "EX"}
        assert upload(files, set_grades(bwu="10.00")) == expected
    assert b"set your grade to 18" in read_feedback_zip()["leeada_101_9001_feedback.ipynb"]
    edit_csv(tmp_path / "grades-gradebook.csv", "ID", {"101": {HOMEWORK: ""}})
    assert upload({})["101"] == "10.00"
    assert "101" not in upload({}, set_grades(alee="17"))
    edit_csv(tmp_path / "grades-gradebook.csv", "ID", {"102": {HOMEWORK: "25"}})
    with pytest.raises(SystemExit, match=r"grades-gradebook.csv, row 2, column `Homework 4"):
        upload({})


@pytest.mark.parametrize("save", SPREADSHEETS)
def test_stale_copy_from_a_spreadsheet_restores_no_old_grade(upload, tmp_path, save):
    ada, bo = "123456789012345678", "123456789012345679"
    gradebook = GRADEBOOK.replace("101", ada).replace("102", bo)
    assert upload({f"leeada_{ada}_1_a.ipynb": HALF, f"wubo_{bo}_2_a.ipynb": HALF}, gradebook) == {
        ada: "10.00",
        bo: "10.00",
    }
    rows = read_rows(tmp_path / "grades-gradebook.csv")
    upload({f"leeada_{ada}_3_a.ipynb": FULL}, gradebook)
    rows[2][-1] = "12.5"
    (tmp_path / "grades-gradebook.csv").write_bytes(save(rows))
    assert upload({}, gradebook) == {ada: "20.00", bo: "12.50"}


def test_typed_ids(upload, fill_gradebook, tmp_path):
    gradebook = GRADEBOOK.replace("0072", "00101")
    upload({"xavier.ipynb": FULL, "yann.ipynb": HALF, "team_1_105_9003_a.ipynb": ZERO}, gradebook)
    ids = {"xavier": "101", "yann": "73", "team_1": "105; droy"}  # 101 may have been 00101
    edit_csv(
        tmp_path / "grades.csv", "student", {n: {"student_id": each} for n, each in ids.items()}
    )
    assert upload({}, gradebook) == {"103": "10.00", "104": "0.00", "105": "0.00"}
    assert "101 fits Lee, Ada and Wu, Bo" in fill_gradebook.printed


def test_ambiguous_column_is_asked_before_grading(fill_gradebook, tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match=r"(?s)Homework 3.*Homework 4.*--column") as raised:
        fill_gradebook(DOWNLOAD, GRADEBOOK)
    assert "Current Score" not in str(raised.value) and not list(tmp_path.glob("grades*"))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: "2")
    assert fill_gradebook(DOWNLOAD, GRADEBOOK)[0][HOMEWORK] == "20.00"


def test_ambiguous_set_is_asked_after_the_grades_are_written(upload, tmp_path):
    files = {ADA: FULL, "nowak_103_9005_a.ipynb": b"05 1 2 2 3 4"}
    with pytest.raises(SystemExit, match="sets 04 and 05.*--set"):
        upload(files)
    assert len(read_csv(tmp_path / "grades.csv")) == 2
    assert upload(files, GRADEBOOK, "--set", "4") == {"101": "20.00"}


def test_download_that_went_through_a_spreadsheet(fill_gradebook):
    gradebook = "Machine learning\n\nstudent ; id ;Section;Homework 4\n;;;\n"
    gradebook += "Points Possible;;;2,5\nAda;101.0;A;\n"
    rows = fill_gradebook({"leeada_101_9001_a.ipynb": HALF}, gradebook, delimiter=";")
    assert rows == [{"Student": "Ada", "ID": "101", "Section": "A", "Homework 4": "1,25"}]


@pytest.mark.parametrize(
    ("gradebook", "message"),
    [
        (GRADEBOOK.replace("20.00", ""), "points possible"),
        (GRADEBOOK.replace("102", "1.2E+11"), "row 5, column `ID`"),
        (GRADEBOOK.replace('Bo"', "Bo"), "row 5: a quotation mark"),
        ("name,email,mark\nAda,ada@example.org,3\n", "neither a Canvas gradebook"),
    ],
    ids=["points", "rounded id", "quote", "other file"],
)
def test_unreadable_download_is_refused(upload, gradebook, message):
    with pytest.raises(SystemExit, match=message):
        upload(DOWNLOAD, gradebook)


def test_earlier_grade_that_is_entered_again_on_the_site_is_kept(upload):
    upload({ADA: HALF})
    assert upload({ADA: FULL}, set_grades(alee="10.00")) == {"101": "20.00"}
    assert upload({}, set_grades(alee="20.00")) == {}
    assert upload({}, set_grades(alee="10.00", ekim="1.00")) == {}


def test_typed_grade_can_be_emptied_after_its_upload(upload, tmp_path):
    upload({ADA: FULL})
    edit_csv(tmp_path / "grades-gradebook.csv", "ID", {"101": {HOMEWORK: "12"}})
    assert upload({}) == upload({}, set_grades(alee="12.00")) == {"101": "12.00"}
    edit_csv(tmp_path / "grades-gradebook.csv", "ID", {"101": {HOMEWORK: ""}})
    assert upload({}, set_grades(alee="12.00")) == {"101": "20.00"}


def test_withdrawn_grade_that_is_still_on_the_site_is_listed(upload, fill_gradebook, tmp_path):
    upload({ADA: FULL})
    edit_csv(tmp_path / "grades.csv", "student", {"leeada": {"status": "withdrawn"}})
    assert upload({}, set_grades(alee="20.00")) == {}
    assert get_section(fill_gradebook.printed, "Has no grade now") == ["Lee, Ada"]


def test_late_work_for_an_earlier_set_uses_that_sets_gradebook(
    upload, fill_gradebook, tmp_path, run_command
):
    upload({ADA: FULL})
    fill_gradebook(
        {"leeada_101_9100_a.ipynb": b"05 1 2 2 3 4"}, GRADEBOOK, "--column", "501", "--set", "05"
    )
    run_command(zipped(tmp_path / "late.zip", {BO: HALF}), "--set", "04")
    assert [row[HOMEWORK] for row in read_csv(tmp_path / "grades-gradebook.csv")] == [
        "20.00",
        "10.00",
    ]
