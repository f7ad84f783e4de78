"""A run updates its own rows of the grade file, and keeps what the instructor did to them."""

import pytest
from submissions import edit_csv, read_csv, write

pytestmark = pytest.mark.usefixtures("fake_execution")
FULL, NO_RIDGE, NO_SCALER = b"04 1 2 2 3 2 4", b"04 1 2 2 0 2 4", b"04 1 2 2 0 0 4"


def scores(rows):
    return {name: row["score"] for name, row in rows.items()}


def test_one_late_hand_in_adds_its_row_and_keeps_the_rest(tmp_path, grade):
    before = grade(write(tmp_path / "class", {"ada.ipynb": FULL, "bo.pdf": b"%PDF"}))
    after = grade(write(tmp_path / "late", {"cy.ipynb": NO_RIDGE}))
    assert after == before | {"cy": after["cy"]}
    assert (after["cy"]["score"], after["cy"]["late"]) == ("11", "late")
    after = grade(write(tmp_path / "mail", {"bo.ipynb": FULL}))
    assert scores(after) == {"ada": "14", "bo": "14", "cy": "11"}
    pages = {path.name for path in (tmp_path / "grades-feedback").glob("*.html")}
    assert pages == {row["feedback"] for row in read_csv(tmp_path / "grades.csv")}
    assert len(pages) == 3


@pytest.mark.parametrize("separator", [",", ";"])
def test_marks_and_comments_made_by_hand_survive_a_regrade(tmp_path, grade, capsys, separator):
    names = ["ada", "bo", "cy", "di"]
    grade(write(tmp_path / "class", {f"{name}.ipynb": NO_SCALER for name in names}))
    changes = {
        "ada": {"04-ridge": "1,5" if separator == ";" else "1.5", "exercise_set": "4"},
        "bo": {"score": "5", "remark": "see me"},
        "cy": {"04-ridge": "1", "score": "10"},
    }
    edit_csv(tmp_path / "grades.csv", "student", changes, delimiter=separator)
    write(tmp_path / "class", {f"{name}.ipynb": NO_RIDGE for name in names})
    for _ in range(2):
        rows = grade(tmp_path / "class")
        assert scores(rows) == {"ada": "12.5", "bo": "5", "cy": "12", "di": "11"}
        assert rows["bo"]["remark"] == "see me"
    printed = capsys.readouterr().out
    assert "bo: score = 5" in printed and "di: 9 for di.ipynb, now 11" in printed
    edit_csv(tmp_path / "grades.csv", "student", {"ada": {"04-ridge": "2"}})
    assert (
        grade(tmp_path / "class" / "di.ipynb", out=tmp_path / "grades.csv")["ada"]["score"] == "13"
    )


@pytest.mark.parametrize("part", ["ada", "ada/essay.ipynb"])
def test_one_students_part_of_the_class_is_regraded_under_their_name(tmp_path, grade, part):
    grade(write(tmp_path / "class", {"ada/essay.ipynb": NO_RIDGE, "bo/essay.ipynb": NO_RIDGE}))
    write(tmp_path / "class", {"ada/essay.ipynb": FULL})
    rows = grade(tmp_path / "class" / part, out=tmp_path / "grades.csv")
    assert scores(rows) == {"ada": "14", "bo": "11"}


def test_two_late_notebooks_under_the_courses_name_do_not_share_a_row(tmp_path, grade):
    for name, content in {"ada": FULL, "bo": NO_RIDGE}.items():
        write(tmp_path / name, {"04-regularization.ipynb": content})
        rows = grade(tmp_path / name / "04-regularization.ipynb", out=tmp_path / "grades.csv")
    assert scores(rows) == {"ada": "14", "bo": "11"}


def test_a_mark_is_not_given_up_for_a_blank_or_for_another_set(tmp_path, grade):
    grade(write(tmp_path / "class", {"ada.ipynb": FULL, "bo.pdf": b"%PDF"}))
    edit_csv(tmp_path / "grades.csv", "student", {"bo": {"score": "9"}})
    write(tmp_path / "class", {"ada.ipynb": b"damaged"})
    assert scores(grade(tmp_path / "class")) == {"ada": "14", "bo": "9"}
    grade(write(tmp_path / "next", {"ada.ipynb": b"05 1 2 2 3 0"}))
    rows = [(r["exercise_set"], r["score"]) for r in read_csv(tmp_path / "grades.csv")]
    assert rows == [("04", "14"), ("04", "9"), ("05", "8")]


def test_a_grade_file_that_cannot_be_read_is_left_alone(tmp_path, grade):
    (tmp_path / "grades.csv").write_bytes(saved := "student,score\nZoë,3\n".encode("cp1252"))
    with pytest.raises(SystemExit, match="CSV UTF-8"):
        grade(write(tmp_path / "class", {"ada.ipynb": FULL}))
    assert (tmp_path / "grades.csv").read_bytes() == saved
