"""course.toml, and the links to Binder and Colab. Neither service is tried."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from teachkit import course
from teachkit.classroom.site.builder import SiteOptions, build_site
from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.launchers import create_launchers
from tests.site.practicing import blank, write_notebook


@pytest.fixture
def lessons(own_cache, tmp_path):
    """Lessons 1, 3 and 4 without their code, in a repository. Lesson 4 is renamed."""
    directory = tmp_path / "repository" / "my lessons"
    for number in ("01", "03", "04"):
        cells = read_notebook(course.source() / (name := blank(number).name)).cells
        name = "week-2.ipynb" if number == "04" else name
        write_notebook(directory / name, *(c for c in cells if c.cell_type == "markdown"))
        write_notebook(
            directory / "exercises" / blank(number).name, *read_notebook(blank(number)).cells
        )
    (directory.parent / ".git").mkdir()
    return directory


def build(lessons, config):
    (lessons / "course.toml").write_text(config, encoding="utf-8-sig")
    return "\n".join(build_site(lessons.parents[1] / "site", lessons, SiteOptions()))


def read_page(lessons, name):
    return BeautifulSoup((lessons.parents[1] / "site" / name).read_bytes(), "html.parser")


def test_chosen_lessons_appear_in_their_order(lessons, tmp_path):
    messages = build(lessons, 'Title = "Mine"\nlessons = ["Week-2.ipynb", 3]\nmanual = false')
    index = read_page(lessons, "index.html")
    assert index.h1.text == "Mine" and not (tmp_path / "site/manual").exists()
    assert [row["data-page"][:2] for row in index.select("tbody tr")] == ["we", "03"]
    assert sorted(p.name[:2] for p in tmp_path.glob("site/exercises/*.html")) == ["03", "04"]
    assert re.search(r"05-three\S* is not on the site. These link to it: .*week-2", messages)
    assert read_page(lessons, "03-the-validation-set.html").select('article [href="week-2.html"]')
    for path in tmp_path.glob("site/**/*.html"):
        for link in read_page(lessons, path).select('a[href]:not([href*=":"], [href^="#"])'):
            assert (path.parent / link["href"].partition("#")[0]).is_file(), (path, link)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("lessons = [", "not valid TOML"),
        ('lesson = ["01"]', "unknown key 'lesson'.*lessons"),
        ('lessons = "01"', "must be a list"),
        ('lessons = ["09"]', "lists '09'"),
    ],
)
def test_a_bad_config_is_refused(lessons, tmp_path, config, message):
    with pytest.raises(ValueError, match=message):
        build(lessons, config)
    assert not (tmp_path / "site").exists()


def test_building_without_node_says_so(lessons, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match="needs Node.js 26"):
        build(lessons, "")


def test_binder_and_colab_get_teachkit_and_the_lessons_files(lessons, tmp_path):
    write_notebook(lessons / "a.ipynb", new_markdown_cell("# A"), "import teachkit")
    messages = build(lessons, 'repository = "O/R"\nlessons = ["a"]')
    links = {a.text: a["href"] for a in read_page(lessons, "a.html").select(".tk-links a")}
    assert links["Open on Binder"].endswith("O/R/main?urlpath=lab/tree/my%2520lessons/a.ipynb")
    assert links["Open on Colab"].endswith("O/R/blob/main/colab/my%20lessons/a.ipynb")
    assert "commit" in messages and "REPOSITORY_URL" not in read_page(lessons, "run.html").text

    requirement = (lessons.parent / "binder/requirements.txt").read_text().splitlines()[-1]
    setup = read_notebook(lessons.parent / "colab/my lessons/a.ipynb").cells[0].source
    assert f"%pip install --quiet {Path('/content/R', requirement)}\n" in setup
    assert "https://github.com/O/R /content/R" in setup and "'/content/R/my lessons'" in setup
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path / "lib"]
    subprocess.run([sys.executable, *install, requirement], cwd=lessons.parent, check=True)
    program = "import teachkit as tk; print(tk.__file__, tk.explore.regularization().caption())"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "lib")
    assert printed.startswith(bytes(tmp_path / "lib"))
    with zipfile.ZipFile(lessons.parent / requirement) as wheel:
        assert not [name for name in wheel.namelist() if "solutions" in name]


@pytest.mark.parametrize("name", ["requirements.txt", ".binder/apt.txt", "binder/runtime.txt"])
def test_an_existing_binder_configuration_is_neither_replaced_nor_hidden(tmp_path, name):
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    path.write_text("mine")
    launchers = create_launchers("O/R", tmp_path)
    launchers.write_support_files([], b"wheel")
    assert {each.name for each in tmp_path.iterdir()} == {"colab", name.partition("/")[0]}
    assert path.read_text() == "mine" and not (tmp_path / "binder/requirements.txt").exists()
    assert "Open on Binder" not in launchers.list_links(tmp_path / "a.ipynb")
    assert "to its pip requirements" in launchers.messages[0]


@pytest.mark.parametrize(
    "url", ["O/R", "github.com/O/R/", "https://github.com/O/R.git", "git@github.com:O/R.git"]
)
def test_a_repository_is_read_as_people_paste_it(url, tmp_path):
    (tmp_path / ".git").mkdir()
    links = create_launchers(url, tmp_path / "week 1").list_links(tmp_path / "week 1/a.ipynb")
    expected = "https://colab.research.google.com/github/O/R/blob/main/colab/week%201/a.ipynb"
    assert links["Open on Colab"] == expected
