"""No student is lost or merged."""

import io
import random
from pathlib import Path

import pytest
from submissions import write, zipped

from teachkit.classroom.lms.sites import parse_site_files
from teachkit.classroom.submissions.discovery import discover_files
from teachkit.classroom.submissions.layout import Layout
from teachkit.classroom.submissions.names import StudentIndex
from teachkit.classroom.submissions.ownership import assign_owners

ZIP = zipped(io.BytesIO(), {"work/04-regularization.ipynb": b"{}"}).getvalue()
R = "04-regularization"


def assign(files, root, layout=None):
    layout = layout and Layout(layout)
    return assign_owners(files, root, root.parent, StudentIndex(), layout, parse_site_files)


def list_students(tmp_path, names, layout=None):
    """The same from a folder and from a zip, and with every file accounted for."""
    files = {name: ZIP if name.endswith(".zip") else b"" for name in names.split(", ")}
    folder = write(tmp_path / "class", {name.replace("\\", "/"): c for name, c in files.items()})
    found = []
    for path in (folder, zipped(tmp_path / "ml_2027_01_class.zip", files)):
        with discover_files(path) as listed:
            submitted, ignored = assign(listed, path, layout)
        assert len(submitted) + len(ignored) == len(files)
        found.append(
            ", ".join(
                f"{each.owner.name} {each.owner.site_id}".strip() + ("*" if each.is_late else "")
                for each in submitted
            )
        )
    assert found[0] == found[1]
    return found[0]


@pytest.mark.parametrize(
    ("names", "expected"),  # a star marks a late one
    [
        ("ada.ipynb, bo b.IPYNB, cy.ipynb.json", "ada, bo b, cy"),
        ("week/ada.ipynb, week/bo.ipynb, __MACOSX/week/._ada.ipynb", "ada, bo"),
        ("ada/a.ipynb, ada/data.csv, ada/.ipynb_checkpoints/a.ipynb, bo/b.pdf", "ada, bo"),
        (f"x/y/ada/{R}.ipynb, x/y/bo/exercises/04-r.ipynb", "ada, bo"),
        ("ada/exercises/04-a.ipynb, ada/exercises/05-b.ipynb", "ada, ada"),
        ("ada\\work.ipynb", "ada"),
        (
            "roster.csv, week4/ada.ipynb, week4/bob.ipynb, week4/cy.pdf, week4/di.zip",
            "ada, bob, cy, di",
        ),
        ("syllabus.pdf, ml/ada.ipynb, ml/bob.ipynb, ml/cy.py, ml/marks.xlsx", "ada, bob, cy"),
        ("ada.ipynb, ada.pdf, late/ada.ipynb, late/bo.ipynb, README.md", "ada, ada*, bo*"),
        (f"ada/{R}.ipynb, Late submissions/bo/{R}.ipynb", "ada, bo*"),
        ("sectionA/ada.ipynb, sectionA/bo.ipynb, section 2/cy.ipynb", "cy, ada, bo"),
        ("sec1/ada/hw.ipynb, sec1/bo/hw.ipynb, sec2/ada/hw.ipynb", "sec1/ada, bo, sec2/ada"),
        (f"ml/{R}-ada.ipynb, ml/{R}-bo.ipynb", f"{R}-ada, {R}-bo"),
        (f"hw/{R}.ipynb, hw/{R} (1).ipynb", f"{R} (1), {R}"),
        ("ada/draft.ipynb, ada/ada final.ipynb, bo/hw4.ipynb, cy/photo.jpg", "ada, ada, bo, cy"),
        (f"ada/exercises/{R}.ipynb, ada/solutions/{R}.ipynb, bo/{R}.ipynb", "ada, bo"),
        (f"submitted/s1/set/{R}.ipynb, submitted/s2/set/{R}.ipynb", "s1, s2"),
        ("leeada_101_9001_04-r-1.ipynb, wubo_LATE_102_9002_a_b.ipynb", "leeada 101, wubo 102*"),
        ("submissions/leeada_101_9001_04_2027_work.ipynb", "leeada 101"),
        ("de_la_cruz_101_9001_a.ipynb, team_1_102_9002_a.zip", "de_la_cruz 101, team_1 102"),
        ("leeada_101_9001_a.ipynb, leeada_102_9002_a.ipynb", "leeada 101, leeada 102"),
        (
            "anon_aB3x9_9001_a.ipynb, LATE_anon_Zq1Lm_9002_a.ipynb",
            "anon aB3x9 aB3x9, anon Zq1Lm Zq1Lm*",
        ),
        ("leeada_101_link.html, wubo_LATE_102_text.html", "leeada 101, wubo 102*"),
        ("hw_4_20231234_ada.ipynb", "hw_4_20231234_ada"),
        ("hw_4_20231234_ada.ipynb, hw_4_20231235_bo.ipynb", "hw_4_20231234_ada, hw_4_20231235_bo"),
        ("ada_4_2027_hw.ipynb, bo_4_2027_hw.ipynb", "ada_4_2027_hw, bo_4_2027_hw"),
        (
            "Ada Lee_7_assignsubmission_file_/a.ipynb, Ada Lee_8_assignsubmission_file/a.pdf",
            "Ada Lee 7, Ada Lee 8",
        ),
        ("Zoë Wu_9_assignsubmission_file_work.ipynb", "Zoë Wu 9"),
        (
            "Default group_assignsubmission_file/a.ipynb, Red_3_assignsubmission_file/a.ipynb",
            "Default group, Red 3",
        ),
    ],
)
def test_whose_file_is_whose(tmp_path, names, expected):
    assert list_students(tmp_path, names) == expected


@pytest.mark.parametrize(
    ("names", "settled"),
    [
        (
            "mon/ada.ipynb, mon/bo.ipynb, tue/cy.ipynb",
            {"files": "ada, bo, cy", "folders": "mon, mon, tue"},
        ),
        ("mon/ada/hw.ipynb, mon/bo/hw.ipynb, tue/cy/hw.ipynb", {"files": "ada, bo, cy"}),
        (f"ml/{R}.ipynb, ml/{R} (1).ipynb", {"files": f"{R} (1), {R}", "folders": "ml, ml"}),
        (
            "ml_4_21_ada.ipynb, ml_4_22_bo.ipynb",
            {"files": "ml_4_21_ada, ml_4_22_bo", "canvas": "ml 4, ml 4"},
        ),
    ],
)
def test_an_ambiguous_layout_is_refused_with_the_option_that_settles_it(tmp_path, names, settled):
    for layout, expected in settled.items():
        with pytest.raises(ValueError, match=f"--layout {layout}"):
            list_students(tmp_path, names)
        assert list_students(tmp_path, names, layout) == expected


def test_however_a_class_is_filed_no_two_students_notebooks_are_merged():
    rng = random.Random(0)
    places = ["", "late/", "section 2/", "week4/", "tuesday/"]
    forms = [
        "{}.ipynb",
        "{}.pdf",
        "hw4_{}.ipynb",
        "{}/hw.ipynb",
        f"{{}}/exercises/{R}.ipynb",
        "{}.zip/a.ipynb",
    ]
    refused = 0
    for _ in range(500):
        top, people = rng.choice(["", "ml/", "submissions/"]), ["ada", "bob", "cyd", "dia"]
        names = {top + rng.choice(places) + rng.choice(forms).format(p): p for p in people}
        try:
            submitted, ignored = assign(dict.fromkeys(names, bytes), Path("class.zip"))
        except ValueError:
            refused += 1
            continue
        graded = [each.owner.name for each in submitted if each.path.endswith(".ipynb")]
        assert len(set(graded)) == sum(name.endswith(".ipynb") for name in names), names
        assert sorted([each.path for each in submitted] + ignored) == sorted(names)
    assert refused < 200


def test_ignored_files_are_listed(tmp_path, grade, fake_execution, capsys):
    files = {"week4/ada.ipynb": b"04 1 2 2 3 2 4", "roster.csv": b"", "week4/.DS_Store": b""}
    grade(write(tmp_path / "class", files))
    assert "Ignored:\n  roster.csv\n  week4/.DS_Store\n" in capsys.readouterr().out
