"""Nothing private is published, whatever its name."""

import io
import shutil
import zipfile
from pathlib import Path

import fake_grader
import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_markdown_cell
from spreadsheets import SPREADSHEETS, read_rows

from teachkit import cli, course
from teachkit.classroom.site.builder import SiteOptions, build_site
from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.privacy import PrivacyFilter
from teachkit.classroom.zips import build_zip
from tests.site.practicing import BLANKS, blank, write_notebook

FIXTURES = Path(__file__).parents[1] / "fixtures"


def list_files(directory):
    return sorted(path for path in directory.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def assigned(tmp_path_factory):
    """A directory with the template, and the assignment that is made from it."""
    directory = tmp_path_factory.mktemp("assigned")
    cli.main(["template", str(directory / "homework")])
    cli.main(["assign", str(directory / "homework/homework.ipynb"), "--out", str(directory / "hw")])
    return directory


@pytest.fixture
def lessons(assigned, tmp_path):
    return shutil.copytree(assigned, tmp_path / "lessons")


def test_private_files_are_recognized_under_any_name(own_cache, lessons, tmp_path):
    graded = shutil.copytree(FIXTURES / "format-2", tmp_path / "graded")
    options = ["--assignment", "hw1", "--gradebook", "gradebook.csv", "--column", "Homework 1"]
    fake_grader.run_command(graded, *options)
    typed = read_notebook(blank("04"))
    for cell in typed.cells:
        cell.source = cell.source.replace("lambda_move = None", 'lambda_move = "keep"')
    paths = [
        *(path for path in graded.glob("grade*") if path.is_file() and path.suffix != ".png"),
        *list_files(graded / "grades-feedback"),
        *FIXTURES.glob("0.1.0/grades.csv"),
        *lessons.glob("hw/*.json"),
        *list_files(lessons / "hw/private"),
        *lessons.glob("homework/*.*"),
        *course.source().glob("solutions/*.ipynb"),
    ]
    handed_out = {path.read_bytes() for path in list_files(lessons / "hw/student")}
    contents = {str(p): p.read_bytes() for p in paths if p.read_bytes() not in handed_out}
    contents["typed"] = nbformat.writes(typed).encode()
    contents["zipped"] = build_zip({"a.txt": (graded / "grades.csv").read_bytes()})
    contents["retyped"] = b"Student, Student Id, Exercise Set, Score\nAda, 7, 04, 14\n"
    for name in ("grades.csv", "grades-written.csv", "gradebook.csv"):
        pd.read_csv(graded / name).to_excel(workbook := io.BytesIO())
        contents[f"{name} as a workbook"] = workbook.getvalue()
    contents["credentials"] = b"API_TOKEN=abc\n"
    for save in SPREADSHEETS:
        contents[save.__name__] = save(read_rows(graded / "grades.csv"))
    privacy, published = PrivacyFilter(lessons), []
    for name, content in contents.items():
        (lessons / "notes.txt").write_bytes(content)
        published += [] if privacy.find_reason(lessons / "notes.txt") else [name]
    assert not published and len(contents) > 40


def test_the_courses_own_notebooks_are_public():
    privacy = PrivacyFilter(course.source())
    assert not [p for p in [*course.source().glob("*.ipynb"), *BLANKS] if privacy.find_reason(p)]


def test_a_build_lists_what_it_copies_and_what_it_withholds(own_cache, lessons, tmp_path):
    files = {
        "Solutions/key.py": "SECRET",
        ".env": "SECRET",
        "noted.txt": "SECRET",
        "rows.csv": "a,b",
    }
    for name, text in files.items():
        (lessons / name).parent.mkdir(exist_ok=True)
        (lessons / name).write_text(text)
    shutil.copy(course.source() / "solutions" / blank("04").name, lessons / "handout.ipynb")
    names = [
        "Solutions/key.py",
        ".env",
        "rows.csv",
        "handout.ipynb",
        "hw/assignment.json",
        "hw/student/",
    ]
    links = " ".join(f"[link]({name})" for name in names)
    write_notebook(lessons / "a.ipynb", new_markdown_cell(f"{links} <!-- [old](noted.txt) -->"))
    messages = "\n".join(build_site(site := tmp_path / "site", lessons, SiteOptions()))

    [archive] = site.glob("files/hw/*.zip")
    assert list_files(site / "files") == [archive, site / "files/rows.csv"]
    assert messages.count("Published") == 2 and messages.count("so it was left out") == 4
    assert not [*site.glob("handout*")]
    with zipfile.ZipFile(io.BytesIO(archive.read_bytes())) as zipped:
        zipped.extractall(tmp_path / "unzipped")
    student_files = [path.read_bytes() for path in list_files(lessons / "hw/student")]
    assert [path.read_bytes() for path in list_files(tmp_path / "unzipped")] == student_files
