import shutil
import subprocess
import sys

import pytest

from teachkit import cli, course


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A small course whose files a test can change, as a new release would."""
    source = tmp_path / "release"
    for name in ("a.ipynb", "b.ipynb", "exercises/a.ipynb", "solutions/a.ipynb"):
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text("first")
    monkeypatch.setattr(course, "source", lambda: source)
    return source


def test_solutions_are_copied_only_on_request(release, tmp_path):
    course.copy_course(tmp_path / "work")
    assert (tmp_path / "work/exercises/a.ipynb").exists()
    assert not (tmp_path / "work/solutions").exists()
    cli.main(["solutions", str(tmp_path / "work")])
    assert (tmp_path / "work/solutions/a.ipynb").exists()


def test_a_changed_file_is_kept_and_an_untouched_one_updated(release, tmp_path):
    work = tmp_path / "work"
    course.copy_course(work)
    (work / "a.ipynb").write_text("mine")
    assert course.copy_course(work) == []
    for name in ("a.ipynb", "b.ipynb"):
        (release / name).write_text("second")
    for _ in range(2):
        assert "A newer a.ipynb exists" in course.copy_course(work)[-1]
    assert [(work / name).read_text() for name in ("a.ipynb", "b.ipynb")] == ["mine", "second"]
    (work / "a.ipynb").rename(work / "a-mine.ipynb")
    cli.main(["restore", str(work), "--only", "a"])
    assert (work / "a.ipynb").read_text() == "second"


def test_an_update_keeps_deletions_and_renames_and_brings_what_is_new(release, tmp_path):
    course.copy_course(work := tmp_path / "work")
    (work / "a.ipynb").unlink()
    (work / "b.ipynb").rename(work / "week-1.ipynb")
    for name in ("a.ipynb", "b.ipynb", "c.ipynb"):
        (release / name).write_text("second")
    course.copy_course(work)
    assert sorted(path.stem for path in work.glob("*.ipynb")) == ["c", "week-1"]
    cli.main(["restore", str(work)])
    assert sorted(path.stem for path in work.glob("*.ipynb")) == ["a", "b", "c", "week-1"]


@pytest.mark.parametrize("record", ["", "[1", "null"])
def test_nothing_is_overwritten_when_the_record_is_damaged(release, tmp_path, record):
    (tmp_path / course.RECORD).write_text(record)
    (tmp_path / "a.ipynb").write_text("mine")
    course.copy_course(tmp_path)
    assert (tmp_path / "a.ipynb").read_text() == "mine"


def test_start_hands_jupyterlab_its_options_and_nothing_that_weakens_it(tmp_path, monkeypatch):
    launched = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.append)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.serverapp_config", {})
    monkeypatch.chdir(tmp_path)
    cli.main(["start", "--port", "8899", "--no-browser"])
    first_page = f"--LabApp.default_url=/lab/tree/{course.FIRST_PAGE}"
    assert launched == [[first_page, "--port", "8899", "--no-browser"]]
    [(name, added)] = sys.modules["jupyterlab.labapp"].LabApp.serverapp_config.items()
    assert name == "tornado_settings"
    assert added.get_value({"own": 1}) == {"own": 1, "websocket_max_message_size": cli.UPLOAD_BYTES}
    assert (tmp_path / "teachkit-course" / course.FIRST_PAGE).exists()


def test_mistakes_on_the_command_line_get_a_message(tmp_path):
    shutil.copy(__file__, tmp_path / "file")
    with pytest.raises(SystemExit, match="teachkit: .*file"):
        cli.main(["start", str(tmp_path / "file")])
    with pytest.raises(SystemExit, match="put the folder before the options"):
        cli.main(["start", "--no-browser", "folder"])


def test_importing_is_lazy_and_changes_no_global_state():
    script = """
import sys, teachkit as tk
assert not {"numpy", "sklearn", "matplotlib", "ipywidgets"} & set(sys.modules)
tk.Ridge, tk.split, tk.sweep
assert not {"matplotlib", "ipywidgets"} & set(sys.modules)
import matplotlib.pyplot as plt, numpy as np
state = lambda: (repr(plt.rcParams), np.get_printoptions(), np.geterr(), np.random.get_state()[2])
before = state()
for module in (tk, tk.plots, tk.explore, tk.datasets):
    [getattr(module, name) for name in module.__all__]
tk.explore.regularization().still()
assert state() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)
