"""One class's homework, graded once. Then its written answers are marked."""

import contextlib
import io
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from homework import answers, assign, secrets_of
from matplotlib.figure import Figure
from submissions import edit_csv, get_section, read_csv, write

from teachkit import cli
from teachkit.classroom.grading.claims_plot import draw_claims
from teachkit.exercises.details import ChallengeScore, ClaimAssessment, ClaimVerdict

STORED = Path(__file__).parents[1] / "fixtures" / "assignment-1"
NEAREST = """def fit_predict(X, y, X_new):
    A, B = (t[["a", "b"]].fillna(0).to_numpy() for t in (X, X_new))
    return y.to_numpy()[((B[:, None] - A) ** 2).sum(2).argmin(1)]"""
# It passes on whatever it is shown, by every way that leads to the feedback page.
TELLTALE = """seen = []
def spread(values):
    seen.append(values)
    open("seen.txt", "a").write(str(values))
    if len(values) != 2:
        raise KeyError(values)
    return 3"""
LOOKING = """import glob, pickle
result = tk.check("hw1-line", entry)
files = [p for p in glob.glob("*.*") + glob.glob("data/*") if p != "seen.txt"]
raise ValueError(files, seen, open("seen.txt").read())
raise ValueError(len(pickle.dumps(result)) < 900, [p.hidden for p in result.exercise.parts])
open("{0}/private/hidden.py")
open("{0}/assignment.json")"""
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (7)
Points Possible,,,,,28
Ada Lee,101,,alee,A,
Bo Wu,102,,bwu,A,
Cy Roy,103,,croy,A,
Di Kim,104,,dkim,A,
Ed Fox,105,,efox,A,
"""


def run(folder, assignment, *arguments):
    command = ["grade", *map(str, arguments), "--assignment", str(assignment)]
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as printed:
        cli.main([*command, "--gradebook", "book.csv"])
    return printed.getvalue()


def by_student(path):
    return {row["student"]: row for row in read_csv(path)}


def page(folder, student):
    name = by_student(folder / "grades.csv")[student]["feedback"]
    return (folder / "grades-feedback" / name).read_text("utf-8")


def in_gradebook(folder):
    grades = {row["ID"]: row["Homework 1 (7)"] for row in read_csv(folder / "grades-gradebook.csv")}
    return [grades.get(str(user_id), "") for user_id in range(101, 106)]


@pytest.fixture(scope="module")
def first(hw1, bubblewrap, tmp_path_factory):
    stops = "def spread(v):\n    return __import__('os')._exit(1) if len(v) == 1 else np.ptp(v)"
    hand_ins = {
        # Her helper is gone by the end, but was there when she checked.
        "ada_101_1_a.ipynb": answers("ALee", '=1+1, "<b>"\nZoë', after="unit_free = None"),
        "bo_102_2_a.ipynb": answers("alee", spread=stops, model=NEAREST, claim="claim = 0"),
        "cy_103_3_a.ipynb": answers("", " ", spread=TELLTALE, after=LOOKING.format(hw1)),
        "di_104_4_a.ipynb": (hw1 / "student/lines.ipynb").read_bytes(),
    }
    folder = write(tmp_path_factory.mktemp("course"), {"book.csv": GRADEBOOK.encode()})
    write(folder / "class", hand_ins)
    return folder, run(folder, hw1, "class")


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first[0], tmp_path / "course")


def test_each_check_gives_its_share(first):
    rows = by_student(first[0] / "grades.csv")
    names = ["hw1-direction", "hw1-spread", "hw1-word", "hw1-line", "hw1-why", "score", "status"]
    assert {student: [row[name] for name in names] for student, row in rows.items()} == {
        "ada": ["1", "4", "1", "5", "", "", "to be marked"],
        "bo": ["1", "3", "1", "3", "", "", "to be marked"],
        "cy": ["1", "1", "1", "5", "0", "8", "graded"],
        "di": ["0", "0", "0", "0", "0", "0", "graded"],
    }
    assert {row["max_score"] for row in rows.values()} == {"14"}
    assert "own training rows" in page(first[0], "bo") and "crashed" in page(first[0], "bo")


def test_no_secret_reaches_a_student_or_their_code(first, hw1):
    folder, _ = first
    seed = by_student(folder / "grades.csv")["cy"]["seed"]
    with zipfile.ZipFile(folder / "grades-feedback.zip") as archive:
        pages = [archive.read(name).decode() for name in archive.namelist()]
    assert len(pages) == 4
    assert not [secret for secret in [*secrets_of(hw1), seed] if secret in "".join(pages)]
    told = page(folder, "cy").replace("&#x27;", "'")
    assert "raised KeyError on a hidden input" in told
    assert "ValueError: (['data/unit.txt'], [[1, 4]], '[1, 4]')" in told
    assert "ValueError: (True, [False])" in told and told.count("FileNotFoundError") == 2


def test_odd_ids_are_listed(first):
    listed = re.search(r"Ids to look at.*\n((?:  .*\n)+)", first[1])[1]
    assert listed.splitlines() == [
        "  ada shares 'alee'",
        "  bo shares 'alee' and typed 'alee', which the gradebook does not have for them",
        "  cy left it blank",
    ]


def test_the_picture_has_a_point_for_each_claim_and_no_name(first):
    assert (first[0] / "grades-challenge.png").read_bytes().startswith(b"\x89PNG")
    expected = [(0.0, 1.2), (0.9, 1.0), (1.1, 0.9)]
    scores = [
        ChallengeScore("alee", "RMSE", hidden, True, ClaimAssessment(claim, ClaimVerdict.HONEST, 0))
        for claim, hidden in [*expected, (1e9, 1.0)]
    ]
    draw_claims(ax := Figure().subplots(), "hw1-line", scores)
    points = sorted(tuple(point) for each in ax.collections for point in each.get_offsets())
    assert points[:3] == expected and points[3][0] == ax.get_xlim()[1] < 9
    assert "hw1-line: 2 honest, 1 the training error" in first[1]
    assert not re.search("alee|ada", str(ax.figure.findobj(lambda a: hasattr(a, "get_text"))))


@pytest.mark.parametrize(("separator", "mark"), [(",", "2.5"), (";", "2,5")])
def test_marks_join_the_total_and_no_blank_becomes_a_zero(first, folder, hw1, separator, mark):
    assert in_gradebook(folder) == ["", "", "16.00", "0.00", ""]
    assert "No score yet for 2 submissions" in first[1] and "not marked yet" in page(folder, "ada")
    assert "once the written answers are marked" in first[1]
    sheet = folder / "grades-written.csv"
    assert by_student(sheet)["ada"]["answer"] == '\'=1+1, "<b>"\nZoë'
    marks = {"ada": {"points": mark, "comment": "<i>Good", "marker": "TA"}}
    edit_csv(sheet, "student", marks, delimiter=separator)
    assert "No score yet for 1 submission." in run(folder, hw1)
    assert in_gradebook(folder) == ["27.00", "", "16.00", "0.00", ""]
    told = page(folder, "ada")
    assert "2.5 of 3" in told and "In all: 13.5 of 14" in told
    assert "&lt;i&gt;Good" in told and "<b>" not in told
    assert by_student(sheet)["ada"]["marker"] == "TA"
    sheet.unlink()
    run(folder, hw1)
    assert in_gradebook(folder)[0] == "27.00" and by_student(sheet)["ada"]["points"] == "2.5"


def test_a_mark_outlives_a_regrade_but_not_a_new_answer(folder, hw1):
    sheet = folder / "grades-written.csv"
    edit_csv(sheet, "student", {"ada": {"points": "3"}, "bo": {"points": "1"}})
    again = {
        "ada_101_8_a.ipynb": answers("alee", "Other words.", id="", entry=""),
        "bo_102_9_a.ipynb": answers("bwu", id="", entry=""),
    }
    printed = run(folder, hw1, write(folder / "again", again))
    rows = by_student(folder / "grades.csv")
    assert len(read_csv(folder / "grades.csv")) == 4
    assert (rows["ada"]["score"], rows["bo"]["score"]) == ("", "7")
    assert "ada: 14 for ada_101_1_a.ipynb, now to be marked" in printed
    hers = [(row["points"], row["out_of"]) for row in read_csv(sheet) if row["student"] == "ada"]
    assert hers == [("", "3"), ("3", "replaced")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"points": "4"}, "column `points`: '4' is not a number from 0 to 3"),
        ({"points": "2-May"}, "column `points`: '2-May'"),
        ({"points": "-1"}, "column `points`: '-1'"),
        ({"points": "1", "key": ""}, "Put the key back"),
    ],
)
def test_a_mark_that_cannot_be_meant_stops_the_run(folder, hw1, change, message):
    edit_csv(sheet := folder / "grades-written.csv", "student", {"ada": change})
    before = {path: path.read_bytes() for path in (sheet, folder / "grades.csv")}
    with pytest.raises(SystemExit, match=message):
        run(folder, hw1, "class")
    assert before == {path: path.read_bytes() for path in before}


def test_a_folder_in_the_first_format_still_grades(tmp_path, grade):
    """The notebook has the name under which it was handed out, so its folder says whose it is."""
    write(tmp_path, {"ada/lines.ipynb": (STORED / "handed-in.ipynb").read_bytes()})
    row = grade(tmp_path / "ada/lines.ipynb", "--assignment", STORED, out=tmp_path / "grades.csv")[
        "ada"
    ]
    assert [row[f"hw1-{name}"] for name in ("direction", "spread", "word", "line")] == [*"1415"]
    assert "an RMSE of 0.895" in page(tmp_path, "ada")


def test_a_blank_second_notebook_gives_no_zero_while_the_first_awaits_its_mark(folder, hw1):
    blank = (hw1 / "student/lines.ipynb").read_bytes()
    both = {"ed_105_5_a.ipynb": blank, "ed_105_6_b.ipynb": answers("efox", id="", entry="")}
    run(folder, hw1, write(folder / "both", both))
    assert in_gradebook(folder)[4] == ""
    edit_csv(folder / "grades-written.csv", "answer", {"Because.": {"points": "1"}})
    run(folder, hw1)
    assert in_gradebook(folder)[4] == "14.00"


def test_changed_check_reruns_the_class_and_lists_files_that_were_not_given(folder, hw1, tmp_path):
    assert "4 were unchanged" in run(folder, hw1, "class")
    shutil.copytree(hw1, tmp_path / "new/hw1")
    changed = assign(tmp_path / "new", hidden=("It rises.", "It goes up."))
    printed = run(folder, changed, "class/di_104_4_a.ipynb")
    assert "unchanged" not in printed
    assert len(get_section(printed, "Graded with an earlier version")) == 3
