"""A later run replaces a student's own earlier submission, and never another student's."""

import fake_grader
import pytest
from submissions import edit_csv, get_section, read_csv, read_scores, write, zipped

FULL, HALF, ZERO = b"04 1 2 2 3 2 4", b"04 0 0 0 3 0 4", b"04 0 0 0 0 0 0"
GRADEBOOK = b"Student,ID,Section,HW (1)\nPoints Possible,,,14\nAda Lee,101,A,\nBo Wu,102,A,\n"


def list_scores(directory):
    return sorted((row["score"] for row in read_csv(directory / "grades.csv")), key=float)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("late/a/hw4.ipynb", "late/b/hw4.ipynb"),
        ("late/a/ridge_fit.ipynb", "late/b/ridge_fit.ipynb"),
        ("Untitled.ipynb", "Untitled.ipynb"),
        ("Downloads/Untitled.ipynb", "Downloads/Untitled (1).ipynb"),
        ("stuff/Untitled.ipynb", "stuff/Untitled.ipynb"),
        ("x/04-regularization.ipynb", "y/04-regularization.ipynb"),
    ],
)
@pytest.mark.parametrize("by_directory", [False, True])
def test_file_without_a_name_never_replaces_another(
    tmp_path, run_command, first, second, by_directory
):
    def grade(path, content):
        file = write(tmp_path / "work", {path: content}) / path
        run_command(
            file.parent if by_directory else file,
            "--out",
            "work/grades.csv",
            "--gradebook",
            "book.csv",
        )
        file.unlink()

    write(tmp_path, {"book.csv": GRADEBOOK})
    grade(first, FULL)
    edit_csv(tmp_path / "work/grades.csv", "score", {"14": {"student_id": "101"}})
    grade(second, ZERO)
    assert list_scores(tmp_path / "work") == ["0", "14"]
    uploaded = read_csv(tmp_path / "work/grades-gradebook.csv")
    assert [(row["ID"], row["HW (1)"]) for row in uploaded] == [("101", "14.00")]


@pytest.mark.parametrize(
    ("first", "second", "first_names", "second_names"),
    [
        ("monday", "tuesday", "ada bo", "ada cy"),
        ("classA", "classB", "ada", "ada"),
        ("sec 1", "sec 2", "ada bo", "ada"),
        ("Section 1 submissions", "Section 2 submissions", "ada bo", "ada"),
        ("monday", "tuesday", "ada bo cy", "di ed late/ada"),
        ("submissions.zip", "submissions.zip", "ada bo cy", "ada di ed"),
    ],
)
def test_namesakes_in_two_classes_get_two_rows(
    tmp_path, run_command, first, second, first_names, second_names
):
    def grade(root, names, content):
        files = {f"{name}.ipynb": content for name in names.split()}
        return run_command((zipped if root.endswith(".zip") else write)(tmp_path / root, files))

    grade(first, first_names, FULL)
    printed = grade(second, second_names, HALF)
    assert [score for name, score in read_scores(tmp_path).items() if name.endswith("ada")] == [
        "14",
        "7",
    ]
    assert len(get_section(printed, "Taken for different students")) == 1
    grade(second, second_names, ZERO)
    assert [score for name, score in read_scores(tmp_path).items() if name.endswith("ada")] == [
        "14",
        "0",
    ]
    write(tmp_path, {"book.csv": GRADEBOOK.replace(b"Ada Lee", b"Ada")})
    run_command("--gradebook", "book.csv")
    assert read_csv(tmp_path / "grades-gradebook.csv") == []


@pytest.mark.parametrize(
    "paths",
    [
        ["late/ada.ipynb"],
        ["mail/Ada.ipynb"],
        ["resubmissions/ada.ipynb", "resubmissions/cy.ipynb"],
        ["friday/ada/hw4.ipynb"],
    ],
    ids=str,
)
def test_regrading_the_class_keeps_a_later_submission(tmp_path, run_command, paths):
    run_command(write(tmp_path / "class", {"ada.ipynb": FULL, "bo.ipynb": FULL}))
    write(tmp_path, dict.fromkeys(paths, HALF))
    run_command(paths[0].partition("/")[0])
    for options in ([], ["--seed", 5], ["--seconds", 20]):
        printed = run_command("class", *options)
        assert read_scores(tmp_path).items() >= {"ada": "7", "bo": "14"}.items()
        assert len(read_csv(tmp_path / "grades.csv")) == 1 + len(paths)
        assert get_section(printed, "Handed in again") == ["ada.ipynb"]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("late/ada.ipynb", "class/ada.ipynb"),
        ("resubmissions/ada.ipynb", "class/ada.ipynb"),
        ("late/ada_101_9010_a.ipynb", "class/ada_101_9001_a.ipynb"),
    ],
)
def test_earlier_submission_that_is_graded_second_stays_earlier(
    tmp_path, run_command, later, earlier
):
    write(tmp_path, {later: HALF, earlier: FULL, "class/bo.ipynb": FULL})
    run_command(later.partition("/")[0])
    run_command("class")
    assert read_scores(tmp_path) == {"ada": "7", "bo": "14"}


def test_withdrawn_submission_gives_way_to_the_earlier_one(tmp_path, run_command):
    write(
        tmp_path, {"book.csv": GRADEBOOK, "class/ada lee.ipynb": FULL, "mail/ada lee.ipynb": ZERO}
    )
    run_command("class", "--gradebook", "book.csv")
    edit_csv(tmp_path / "grades.csv", "score", {"14": {"adjustment": "-1"}})
    run_command("mail")
    edit_csv(tmp_path / "grades.csv", "score", {"0": {"status": "Withdrawn"}})
    run_command("class")
    assert [row["HW (1)"] for row in read_csv(tmp_path / "grades-gradebook.csv")] == ["13.00"]


@pytest.mark.parametrize(
    ("directory", "path"), [("late", "."), ("late", "ada.ipynb"), (".", "late/ada.ipynb")]
)
def test_late_directory_counts_however_it_is_named(tmp_path, fake_execution, directory, path):
    write(tmp_path, {"late/ada.ipynb": FULL})
    fake_grader.run_command(tmp_path / directory, path)
    assert [row["late"] for row in read_csv(tmp_path / directory / "grades.csv")] == ["late"]


def test_only_changed_submissions_run_again(tmp_path, run_command, fake_execution):
    def count_executions(*options):
        fake_execution.reset_mock()
        run_command("class", *options)
        return fake_execution.call_count

    write(tmp_path / "class", {"ada.ipynb": FULL, "bo.ipynb": HALF, "cy.pdf": b"%PDF"})
    assert [count_executions(), count_executions()] == [3, 0]
    seeds = [row["seed"] for row in read_csv(tmp_path / "grades.csv")]
    assert count_executions("--seconds", 20) == 3
    assert [row["seed"] for row in read_csv(tmp_path / "grades.csv")] == seeds
    assert [count_executions("--seed", 1), count_executions("--seed", 1), count_executions()] == [
        3,
        0,
        0,
    ]
    write(tmp_path / "class", {"bo.ipynb": FULL})
    assert count_executions() == 1


@pytest.mark.parametrize(
    "path", ["leeada_101_9001_a.ipynb", "Ada Lee_101_assignsubmission_file/a.ipynb"]
)
def test_emailed_resubmission_takes_over_a_course_sites_row(tmp_path, run_command, path):
    write(tmp_path, {f"class/{path}": FULL, "late/Ada Lee.ipynb": HALF})
    run_command("class")
    edit_csv(tmp_path / "grades.csv", "score", {"14": {"adjustment": "+1"}})
    for directory in ("late", "class"):
        run_command(directory)
        assert [(r["student_id"], r["score"]) for r in read_csv(tmp_path / "grades.csv")] == [
            ("101", "8")
        ]


def test_moved_class_keeps_its_rows(tmp_path, run_command):
    names = ["ada.ipynb", "bo.ipynb", "Untitled.ipynb", "zo\udceb.ipynb"]
    run_command(write(tmp_path / "class", dict.fromkeys(names, FULL)))
    run_command((tmp_path / "class").rename(tmp_path / "moved"))
    assert len(read_csv(tmp_path / "grades.csv")) == len(names)
