"""Edits in the exported sheets are merged into the store, or refused with their cell."""

import os
import shutil
import sqlite3
import stat
import sys

import fake_grader
import pytest
from bs4 import BeautifulSoup
from spreadsheets import SPREADSHEETS, read_rows, write_rows
from submissions import edit_csv, get_section, read_csv, read_feedback, read_scores, write

from teachkit.classroom.commands import synchronize

FULL, NO_RIDGE, NO_PIPELINE = b"04 1 2 2 3 2 4", b"04 1 2 2 0 2 4", b"04 1 2 2 3 2 0"
CLASS = {"ada.ipynb": FULL + b"|Noise.", "bo.ipynb": NO_RIDGE + b'|=Bias, "mostly".'}


@pytest.fixture
def sheets(tmp_path, run_command):
    """Grade a class with written answers, and return its two sheets."""
    run_command(write(tmp_path / "class", CLASS))
    return tmp_path / "grades.csv", tmp_path / "grades-written.csv"


def test_edits_saved_during_a_run_are_kept(tmp_path, sheets, run_command, fake_execution):
    def edit_then_grade(read, settings):
        edit_csv(sheets[0], "student", {"bo": {"04-ridge": "1", "remark": "see me"}})
        edit_csv(sheets[1], "student", {"ada": {"points": "2", "comment": "Good."}})
        return fake_grader.grade_file(read, settings)

    fake_execution.side_effect = edit_then_grade
    run_command(write(tmp_path / "late", {"cy.ipynb": FULL}))
    assert read_scores(tmp_path) == {"ada": "16", "bo": "", "cy": "14"}
    assert [read_csv(sheets[0])[1][name] for name in ("04-ridge", "remark")] == ["1", "see me"]
    assert "Good." in read_feedback(tmp_path, "ada")


def test_sheet_saved_between_merge_and_export_is_merged_again(
    tmp_path, sheets, run_command, monkeypatch
):
    edits, export = [{"bo": {"points": "1"}}], synchronize.export_written_sheet

    def export_then_edit(*arguments):
        content = export(*arguments)
        if edits:
            edit_csv(sheets[1], "student", edits.pop())
        return content

    monkeypatch.setattr(synchronize, "export_written_sheet", export_then_edit)
    edit_csv(sheets[1], "student", {"ada": {"points": "2"}})
    run_command()
    assert read_scores(tmp_path) == {"ada": "16", "bo": "12"}


def test_concurrent_runs_keep_both_sections(tmp_path):
    barrier, processes = fake_grader.PROCESSES.Barrier(2), []
    for section, names in {"sec1": ["ada", "bo"], "sec2": ["cy", "di"]}.items():
        write(tmp_path / section, {f"{name}.ipynb": FULL for name in names})
        processes.append(fake_grader.start_process(tmp_path, section, "--jobs", 1, barrier=barrier))
    assert [*map(fake_grader.wait_for_exit, processes)] == [0, 0]
    assert read_scores(tmp_path) == dict.fromkeys(["ada", "bo", "cy", "di"], "14")


def test_two_copies_of_the_written_sheet_are_both_kept(tmp_path, sheets, run_command):
    original = sheets[1].read_bytes()
    for student, points in [("ada", "3"), ("bo", "1")]:
        sheets[1].write_bytes(original)
        edit_csv(sheets[1], "student", {student: {"points": points}})
        run_command()
    assert read_scores(tmp_path) == {"ada": "17", "bo": "12"}
    edit_csv(sheets[1], "student", {"ada": {"points": ""}})  # this copy held the value
    run_command()
    assert read_scores(tmp_path) == {"ada": "", "bo": "12"}


def test_conflict_is_refused_with_its_cell_and_remedy(tmp_path, sheets, run_command):
    stale = sheets[0].read_bytes()
    edit_csv(sheets[1], "student", {"bo": {"points": "3"}})
    run_command()
    sheets[0].write_bytes(stale)
    edit_csv(sheets[0], "student", {"ada": {"04-why": "1"}, "bo": {"04-why": "2"}})
    saved = sheets[0].read_bytes()
    with pytest.raises(
        SystemExit, match="grades.csv, row 3, column `04-why`: '2' conflicts with '3'"
    ):
        run_command()
    assert sheets[0].read_bytes() == saved
    edit_csv(sheets[0], "student", {"bo": {"04-why": "3"}})
    run_command()
    assert read_scores(tmp_path) == {"ada": "15", "bo": "14"}


def test_every_export_is_rebuilt_from_the_store(tmp_path, sheets, run_command):
    edit_csv(sheets[1], "student", {"ada": {"points": "1"}})
    run_command()
    (tmp_path / "grades-feedback").rename(tmp_path / "moved")
    edit_csv(sheets[1], "student", {"ada": {"points": "2.5"}})
    run_command()
    assert read_scores(tmp_path)["ada"] == "16.5" and "16.5 of 17" in read_feedback(tmp_path, "ada")
    contents = [sheet.read_bytes() for sheet in sheets]
    sheets[0].unlink()
    sheets[1].write_bytes(b"")
    run_command()
    assert [sheet.read_bytes() for sheet in sheets] == contents


@pytest.mark.parametrize(
    ("sheet_index", "cells"),
    [
        (0, {"04-ridge": "25"}),
        (0, {"04-ridge": "46145"}),
        (0, {"04-ridge": "2-May"}),
        (0, {"04-ridge": "-1"}),
        (0, {"04-why": "4"}),
        (0, {"score": "125"}),
        (0, {"score": "02.05.2027"}),
        (0, {"max_score": "46145"}),
        (0, {"adjustment": "46145"}),
        (0, {"adjustment": "late"}),
        (0, {"adjustment": "-200%"}),
        (0, {"student_id": "1.2E+11"}),
        (0, {"exercise_set": "05"}),
        (0, {"autograded": ""}),
        (0, {"student": "ada"}),
        (0, {"file": "ada.ipynb"}),
        (1, {"points": "25"}),
        (1, {"points": "nan"}),
        (1, {"student": "ada"}),
    ],
    ids=str,
)
def test_impossible_value_is_refused_with_its_cell(sheets, run_command, sheet_index, cells):
    sheet, [column] = sheets[sheet_index], cells
    row_number = [row["student"] for row in read_csv(sheet)].index("bo") + 2
    edit_csv(sheet, "student", {"bo": cells})
    saved = sheet.read_bytes()
    with pytest.raises(SystemExit, match=f"{sheet.name}, row {row_number}, column `{column}`"):
        run_command()
    assert sheet.read_bytes() == saved


@pytest.mark.parametrize("save", SPREADSHEETS)
def test_saving_in_a_spreadsheet_changes_nothing(tmp_path, run_command, save):
    names = ["00123", "123", "123456789012345678", "123456789012345679", "=Zoë"]
    files = {f"{name}.ipynb": NO_RIDGE + f"|-{name}".encode() for name in names}
    run_command(write(tmp_path / "class", files | {"ada_123456789012345670_1_a.ipynb": FULL}))
    sheets = [tmp_path / "grades.csv", tmp_path / "grades-written.csv"]
    edit_csv(
        sheets[0],
        "student",
        {
            "123": {"04-ridge": "1.5", "adjustment": "-12.5%", "n": "007"},
            "00123": {"student_id": "'0042", "adjustment": "+1"},
        },
    )
    edit_csv(
        sheets[1], "student", {name: {"points": "0.25", "comment": "+1, Zoë"} for name in names}
    )
    run_command()
    contents = [sheet.read_bytes() for sheet in sheets]
    for sheet in sheets:
        sheet.write_bytes(save(read_rows(sheet)))
    run_command()
    assert [sheet.read_bytes() for sheet in sheets] == contents


@pytest.mark.parametrize("quoting", ["as exported", "minimal"])
def test_unclosed_quote_is_refused(sheets, run_command, quoting):
    if quoting == "minimal":
        sheets[0].write_bytes(write_rows(read_rows(sheets[0])).replace(b"ada,", b'"ada,'))
    else:
        sheets[0].write_bytes(sheets[0].read_bytes().replace(b'"ada",', b'"ada,'))
    with pytest.raises(SystemExit, match="grades.csv, row 2: a quotation mark is not closed"):
        run_command()


@pytest.mark.parametrize("content", [None, b"", b"not a database" * 100])
def test_lost_store_is_named_and_the_sheets_are_untouched(tmp_path, sheets, run_command, content):
    store, saved = tmp_path / "grades.db", sheets[0].read_bytes()
    backup = store.read_bytes()
    store.unlink() if content is None else store.write_bytes(content)
    with pytest.raises(SystemExit, match="grades.db"):
        run_command("class")
    assert sheets[0].read_bytes() == saved
    store.write_bytes(backup)
    assert "Added up" in run_command()


def test_newer_store_is_refused(tmp_path, sheets, run_command):
    connection = sqlite3.connect(tmp_path / "grades.db")
    connection.execute("PRAGMA user_version = 4")
    connection.close()
    with pytest.raises(SystemExit, match="newer teachkit"):
        run_command()


def test_ctrl_c_while_adding_up_gives_no_traceback(
    tmp_path, sheets, run_command, monkeypatch, capsys
):
    def interrupt(*_):
        raise KeyboardInterrupt

    edit_csv(sheets[1], "student", {"ada": {"points": "3"}})
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(synchronize, "export_written_sheet", interrupt)
        run_command()
    assert "interrupted" in capsys.readouterr().err
    run_command()
    assert read_scores(tmp_path)["ada"] == "17"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_outputs_are_private_and_keep_their_mode_and_link(tmp_path, run_command, hw1):
    previous_umask = os.umask(0o022)
    try:
        write(tmp_path, {"book.csv": b"Student,ID,Section,HW (1)\nAda,1,A,\n"})
        run_command(write(tmp_path / "class", CLASS), "--gradebook", "book.csv")
    finally:
        os.umask(previous_umask)
    paths = [*tmp_path.glob("grades*"), *tmp_path.glob("grades-feedback/*")]
    paths += [hw1 / "assignment.json", hw1 / "private", hw1 / "private/hidden.py"]
    assert len(paths) == 11 and not [path for path in paths if path.stat().st_mode & 0o077]

    shared = (
        write(tmp_path / "shared", {"all.csv": (tmp_path / "grades.csv").read_bytes()}) / "all.csv"
    )
    shared.chmod(0o660)
    (tmp_path / "grades.csv").unlink()
    (tmp_path / "grades.csv").symlink_to(shared)
    run_command(write(tmp_path / "late", {"cy.ipynb": FULL}))
    assert (tmp_path / "grades.csv").is_symlink() and b"cy.ipynb" in shared.read_bytes()
    assert stat.S_IMODE(shared.stat().st_mode) == 0o660


def test_history_is_in_the_store_and_not_in_backup_files(tmp_path, sheets, run_command):
    for points in ("1", "2", "3"):
        edit_csv(sheets[1], "student", {"ada": {"points": points}})
        run_command("class")
    assert sorted(path.name for path in tmp_path.glob("grades*")) == [
        "grades-feedback",
        "grades-written.csv",
        "grades.csv",
        "grades.db",
    ]
    connection = sqlite3.connect(tmp_path / "grades.db")
    history = connection.execute("SELECT item, value FROM history WHERE student = 'ada'").fetchall()
    connection.close()
    assert sorted(history) == [("04 ada.ipynb", 14), *(("04-why points", each) for each in "123")]


@pytest.mark.parametrize(
    ("adjustment", "before", "after"),
    [
        ("+1", "11", "15"),
        ("-2", "8", "12"),
        ("−10 %", "9", "12.6"),
        ("-12", "0", "2"),
        ("0,5", "10.5", "14.5"),
    ],
)
def test_adjustment_survives_a_regrade(tmp_path, run_command, adjustment, before, after):
    run_command(write(tmp_path / "class", {"ada.ipynb": NO_PIPELINE}))
    cells = {"adjustment": adjustment, "adjustment_reason": "Two days <late>."}
    edit_csv(tmp_path / "grades.csv", "student", {"ada": cells})
    run_command()
    assert read_scores(tmp_path) == {"ada": before}
    run_command(write(tmp_path / "class", {"ada.ipynb": FULL}))
    assert read_scores(tmp_path) == {"ada": after}
    assert "Two days &lt;late&gt;." in read_feedback(tmp_path, "ada")
    edit_csv(tmp_path / "grades.csv", "student", {"ada": {"score": "14"}})
    with pytest.raises(SystemExit, match="this score includes the adjustment"):
        run_command()


def test_typed_total_is_listed_when_its_points_change(tmp_path, run_command):
    run_command(write(tmp_path / "class", {"ada.ipynb": NO_PIPELINE}))
    edit_csv(tmp_path / "grades.csv", "student", {"ada": {"score": "9"}})
    assert not get_section(run_command(), "Typed totals")
    printed = run_command(write(tmp_path / "class", {"ada.ipynb": FULL}))
    assert get_section(printed, "Typed totals") == [
        "ada: 9 stands, but the points were 10 and are now 14"
    ]
    edit_csv(tmp_path / "grades.csv", "student", {"ada": {"score": ""}})
    assert not get_section(run_command(), "Typed totals") and read_scores(tmp_path) == {"ada": "14"}


@pytest.mark.parametrize(
    "cells",
    [{}, {"score": "10"}, {"adjustment": "-10%"}, {"score": "10", "adjustment": "+1"}],
    ids=str,
)
def test_feedback_shows_the_counted_points_and_the_rosters_name(tmp_path, run_command, cells):
    write(
        tmp_path,
        {"book.csv": b'Student,ID,SIS User ID,SIS Login ID,HW\n"Lee, Ada",1,,alee,\n'},
    )
    run_command(
        write(tmp_path / "class", {"alee.ipynb": NO_RIDGE + b"|So."}), "--gradebook", "book.csv"
    )
    edit_csv(
        tmp_path / "grades.csv", "student", {"alee": {"04-ridge": "2", "04-why": "1", **cells}}
    )
    run_command()
    page = BeautifulSoup(read_feedback(tmp_path, "alee"), "html.parser")
    points = {row.td.text: row.find_all("td")[1].text for row in page.find_all("tr")[1:]}
    assert page.h1.text == "Feedback for Lee, Ada" and points["04-ridge"] == "2 of 3"
    score = read_scores(tmp_path)["alee"]
    assert sum(float(text.split()[0]) for text in points.values()) == pytest.approx(float(score))
    assert f"In all: {score} of 17" in page.text


def test_feedback_edited_by_hand_is_never_lost(tmp_path, sheets, run_command):
    page = tmp_path / "grades-feedback" / read_csv(sheets[0])[0]["feedback"]
    page.write_text(edited := page.read_text("utf-8").replace("</h1>", "</h1>Well done."), "utf-8")
    run_command()
    assert page.read_text("utf-8") == edited
    edit_csv(sheets[1], "student", {"ada": {"points": "3"}})
    [renamed] = get_section(run_command(), "Feedback that was edited")
    assert (tmp_path / renamed).read_text("utf-8") == edited and "17 of 17" in page.read_text(
        "utf-8"
    )


def test_added_row_is_stored_once_and_a_deleted_row_returns(tmp_path, sheets, run_command):
    header, ada, _ = read_rows(sheets[0])
    added = {"student": "cy", "score": "9", "adjustment": "-1"}
    content = write_rows([header, ada, [added.get(heading, "") for heading in header]])
    for _ in range(2):
        sheets[0].write_bytes(content)
        run_command()
        assert [(row["student"], row["score"]) for row in read_csv(sheets[0])] == [
            ("ada", ""),
            ("bo", ""),
            ("cy", "8"),
        ]


def test_sheet_of_another_store_is_refused(tmp_path, sheets, run_command):
    run_command("class", "--out", "other.csv")
    edit_csv(tmp_path / "other.csv", "student", {"ada": {"score": "1"}})
    shutil.copy(tmp_path / "other.csv", sheets[0])
    with pytest.raises(SystemExit, match="no row's key in this store"):
        run_command()


def test_answers_sorted_apart_from_their_keys_are_refused(sheets, run_command):
    header, first, second = read_rows(sheets[1])
    first[2], second[2] = "3", "0"
    sheets[1].write_bytes(write_rows([header, second[:5] + first[5:], first[:5] + second[5:]]))
    with pytest.raises(SystemExit, match="row 2, column `answer`.*Sort and move whole rows"):
        run_command()


def test_answer_cannot_start_a_cell_with_another_separator(tmp_path, run_command):
    run_command(write(tmp_path / "class", {"ada.ipynb": FULL + b"|see;=2+3"}))
    assert b',"see;=2+3",' in (tmp_path / "grades-written.csv").read_bytes()


def test_maximum_far_below_the_points_is_refused(tmp_path, run_command):
    run_command(write(tmp_path / "class", {"ada.ipynb": FULL}))
    edit_csv(tmp_path / "grades.csv", "student", {"ada": {"max_score": "1.4"}})
    with pytest.raises(SystemExit, match="row 2, column `max_score`"):
        run_command()
