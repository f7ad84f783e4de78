"""Grade files of formats 1 and 2, as those releases wrote them, open whole."""

import itertools
import shutil
import signal
import zipfile
from pathlib import Path

import fake_grader
import pytest
from spreadsheets import SPREADSHEETS, read_rows
from submissions import edit_csv, get_section, read_csv, read_feedback, read_scores, write

FIXTURES = Path(__file__).parents[1] / "fixtures"
OPTIONS = ["--assignment", "hw1", "--gradebook", "gradebook.csv", "--column", "Homework 1"]


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(FIXTURES / "format-2", tmp_path, dirs_exist_ok=True)


def read_without_keys(directory):
    """Return the three sheets, apart from the keys, which each format has of its own."""
    grades = [row | {"autograded": ""} for row in read_csv(directory / "grades.csv")]
    written = [row | {"key": ""} for row in read_csv(directory / "grades-written.csv")]
    uploaded = {
        row["ID"]: row["Homework 1 (7)"] for row in read_csv(directory / "grades-gradebook.csv")
    }
    return grades, sorted(written, key=lambda row: row["answer"]), uploaded


def assert_nothing_lost(directory):
    old_grades, old_written, _ = read_without_keys(FIXTURES / "format-2")
    grades, written, uploaded = read_without_keys(directory)
    assert [row | {"adjustment": "", "adjustment_reason": ""} for row in old_grades] == grades
    # The grade sheet had overridden this score, and the two are now one.
    assert [
        row | {"points": "2"} if row["student"] == "eddie" else row for row in old_written
    ] == written
    assert uploaded == {
        "101": "28.00",
        "102": "21.00",
        "103": "22.00",
        "104": "14.00",
        "105": "26.00",
        "106": "EX",
    }


def test_format_2_migrates_without_loss(course):
    fake_grader.run_command(course, *OPTIONS)
    assert_nothing_lost(course)
    shutil.rmtree(course / "grades-feedback")
    printed = fake_grader.run_command(course)
    assert_nothing_lost(course)
    assert get_section(printed, "Claims") == ["hw1-line: 5 honest"]
    page = read_feedback(course, "roycy")
    assert all(text in page for text in ["It rises.", "an RMSE of 0.973", "<code>1 / 0</code>"])
    assert "Name the &lt;noise&gt;." in read_feedback(course, "leeada")
    with zipfile.ZipFile(course / "grades-before-migration.zip") as backup:
        assert len(backup.namelist()) == 12
        for name in backup.namelist():
            assert backup.read(name) == (FIXTURES / "format-2" / name).read_bytes()


def test_format_2_regrade_earns_the_same_totals(course, bubblewrap):
    for path in ("class", "again", "mail"):
        fake_grader.run_command(course, path, *OPTIONS)
        assert_nothing_lost(course)


def test_migration_survives_a_kill_at_every_write(tmp_path):
    for write_count in itertools.count(1):
        course = shutil.copytree(FIXTURES / "format-2", tmp_path / str(write_count))
        (course / "grades-feedback/.details.json").write_text(
            (course / "grades-feedback/.details.json")
            .read_text()
            .replace('"claims": {"', '"claims": {}, "_": {"')
        )  # without claims, no plot is drawn, which would take most of the time
        process = fake_grader.start_process(course, *OPTIONS, kill_after=write_count)
        exit_code = fake_grader.wait_for_exit(process)
        fake_grader.run_command(course, *OPTIONS)
        assert_nothing_lost(course)
        if exit_code != -signal.SIGKILL:
            break
    assert exit_code == 0 and write_count > 30


@pytest.mark.parametrize("save", SPREADSHEETS)
def test_format_2_opens_after_a_spreadsheet_has_saved_it(course, save):
    for name in ("grades.csv", "grades-written.csv", "grades-gradebook.csv"):
        (course / name).write_bytes(save(read_rows(course / name)))
    fake_grader.run_command(course, *OPTIONS)
    assert read_scores(course) == read_scores(FIXTURES / "format-2")
    assert read_without_keys(course)[2]["101"] == "28.00"


def test_format_2_takes_edits_from_before_and_after_the_migration(course):
    old_sheet = (course / "grades-written.csv").read_bytes()
    edit_csv(course / "grades-written.csv", "student", {"leeada": {"points": "3"}})
    edit_csv(course / "grades.csv", "student", {"wubo": {"hw1-spread": "5"}})  # extra credit
    fake_grader.run_command(course)
    assert read_scores(course).items() >= {"leeada": "14", "wubo": "14"}.items()
    (course / "grades-written.csv").write_bytes(old_sheet)  # an assistant's copy
    edit_csv(
        course / "grades-written.csv",
        "student",
        {"pazhal": {"points": "1"}, "leeada": {"points": ""}},
    )
    fake_grader.run_command(course)
    assert read_scores(course).items() >= {"leeada": "14", "pazhal": "12"}.items()


def test_format_2_without_its_feedback_directory(course):
    shutil.rmtree(course / "grades-feedback")
    edit_csv(course / "grades-written.csv", "student", {"leeada": {"points": "3"}})
    with pytest.raises(SystemExit, match="give --assignment"):
        fake_grader.run_command(course)
    fake_grader.run_command(course, "--assignment", "hw1")
    assert read_scores(course) == read_scores(FIXTURES / "format-2") | {"leeada": "14"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("grades-feedback/.details.json", lambda _: b"", r"\.details\.json is damaged"),
        ("grades.csv", lambda old: old.replace(b",1.5,", b",25,"), "row 6, column `hw1-spread`"),
        ("grades.csv", lambda old: old.replace(b",11,14,", b",46145,14,"), "row 5, column `score`"),
    ],
)
def test_damaged_format_2_file_is_named_and_left_alone(course, name, content, message):
    original = (course / name).read_bytes()
    write(course, {name: content(original)})
    with pytest.raises(SystemExit, match=message):
        fake_grader.run_command(course, *OPTIONS)
    write(course, {name: original})
    fake_grader.run_command(course, *OPTIONS)
    assert_nothing_lost(course)


@pytest.mark.parametrize("with_feedback", [True, False])
def test_format_1_migrates_without_loss(tmp_path, run_command, with_feedback):
    shutil.copy(FIXTURES / "0.1.0/grades.csv", tmp_path)
    if with_feedback:
        shutil.copytree(FIXTURES / "0.1.0/grades-feedback", tmp_path / "grades-feedback")
    waived = {"04-soft-threshold": "2" if with_feedback else "1", "remark": "agreed"}
    edit_csv(tmp_path / "grades.csv", "student", {"wubo": waived})
    before = read_csv(tmp_path / "grades.csv")
    run_command(write(tmp_path / "class", {"wubo_102_9010_again.ipynb": b"04 1 2 0 0 2 4"}))
    after = read_csv(tmp_path / "grades.csv")
    assert len(after) == len(before) == 4
    for old, new in zip(before, after, strict=True):
        if old["student"] == "wubo":
            assert (new["score"], new["remark"]) == ("11" if with_feedback else "10", "agreed")
        else:
            assert old.items() <= new.items()


@pytest.mark.parametrize("path", ["{}.ipynb", "{}_7_assignsubmission_file/a.ipynb"])
def test_only_a_migrated_resubmission_outlasts_a_regrade_of_the_class(tmp_path, run_command, path):
    def build_sheet(**seeds):
        header = "student,exercise_set,04-direction,score,status,file,feedback,seed,autograded"
        lines = [
            f"{name},04,1,1,graded,{path.format(name)},{name}.html,{seed},04-direction=1 score=1"
            for name, seed in seeds.items()
        ]
        return "\n".join([header, *lines]).encode()

    # Ada resubmitted, and Di is of another section, which was graded later.
    earlier, current = build_sheet(ada=1, bo=1, cy=1), build_sheet(ada=2, bo=1, cy=1, di=3)
    write(tmp_path, {"grades-earlier-1.csv": earlier, "grades.csv": current})
    files = {path.format(name): b"04 0 0 0 0 0 0" for name in ("ada", "bo", "cy", "di")}
    run_command(write(tmp_path / "class", files))
    assert read_scores(tmp_path) == {"ada": "1", "bo": "0", "cy": "0", "di": "0"}
    assert [row["seed"] for row in read_csv(tmp_path / "grades.csv")] == ["2", "1", "1", "3"]


def test_format_2_page_that_was_edited_is_kept(course):
    page = course / "grades-feedback/002-leeada.html"
    page.write_bytes(edited := page.read_bytes().replace(b"</h1>", b"</h1><p>See me.</p>"))
    [renamed] = get_section(fake_grader.run_command(course), "Feedback that was edited")
    assert (course / renamed).read_bytes() == edited


def test_migrated_attempts_of_one_student_become_the_last(tmp_path, run_command):
    attempts = {
        "HW_alee_attempt_2024-09-01-10-00-00_a": 1,
        "HW_alee_attempt_2024-09-02-10-00-00_a": 0,
    }
    lines = ["student,exercise_set,04-direction,score,status,file,feedback,seed,autograded"] + [
        f"{name},04,{n},{n},graded,{name}.ipynb,{n}.html,1,04-direction={n} score={n}"
        for name, n in attempts.items()
    ]
    write(tmp_path, {"grades.csv": "\n".join(lines).encode()})
    files = {f"{name}.ipynb": b"04 %d 0 0 0 0 0" % n for name, n in attempts.items()}
    run_command(write(tmp_path / "class", files))
    assert list(read_scores(tmp_path).values()) == ["0"]
