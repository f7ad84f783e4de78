"""run.py, and what pyproject.toml asks for. The scripts in .ci try the installing itself."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run
from teachkit import cli, course


@pytest.fixture
def run_py(tmp_path):
    """Start a copy of run.py from a folder. It says that it installs, but uses this Python."""
    clone = tmp_path / "Łukasz"
    clone.mkdir()
    shutil.copy(run.__file__, clone)
    script = "import sys, run; run.PYTHON = run.Path(sys.executable); "
    script += "run.install = lambda extras: print(run.VENV); run.main(sys.argv[1:])"

    def start(*arguments, cwd=clone, **environment):
        environment = os.environ | {"PYTHONPATH": str(clone)} | environment
        command = [sys.executable, "-c", script, *arguments]
        return subprocess.check_output(command, cwd=cwd, env=environment).decode()

    return start


def test_it_is_the_same_course_from_any_folder(run_py, tmp_path):
    def courses():
        return {str(path.parent.relative_to(tmp_path)) for path in tmp_path.rglob(course.RECORD)}

    run_py("solutions", cwd=tmp_path)
    run_py("--version", cwd=tmp_path)
    run_py("solutions")
    assert courses() == {"Łukasz/teachkit-course"}
    run_py("solutions", "named", cwd=tmp_path)
    assert courses() == {"Łukasz/teachkit-course", "named"}


@pytest.mark.parametrize("inside", [".", "teachkit-course"])
def test_a_course_that_is_already_here_is_not_abandoned(run_py, tmp_path, inside):
    course.copy_course(tmp_path / "teachkit-course")
    run_py("solutions", cwd=tmp_path / inside)
    assert list(tmp_path.rglob("solutions")) == [tmp_path / "teachkit-course/solutions"]


@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_help_lists_every_command(run_py, flag):
    said = run_py(flag)
    assert all(f"run.py {command} " in said for command in ("test", "refresh", "bench"))
    assert set(re.findall(r"(?m)^    (\w+) ", cli.parser().format_help())) < set(said.split())
    assert "grade" in said


def test_a_legacy_encoding_does_not_crash_it(run_py):
    assert run_py("solutions", PYTHONIOENCODING="cp1252").count(r"\u0141ukasz") == 3


@pytest.mark.parametrize(("made_by", "kept"), [("3.11.7", False), (sys.version.split()[0], True)])
def test_an_environment_from_another_python_is_made_anew(monkeypatch, tmp_path, made_by, kept):
    (tmp_path / "pyvenv.cfg").write_text(f"version = {made_by}\n")
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "run", lambda *_: tmp_path.mkdir(exist_ok=True))
    run.install()
    assert (tmp_path / "pyvenv.cfg").exists() == kept


@pytest.mark.parametrize("version", [(3, 9), (3, 11)])
def test_an_old_python_is_told_so(monkeypatch, version):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="needs Python 3.12"):
        patch.setattr("sys.version_info", version)
        run.main([])


def test_an_old_python_can_load_it():
    ast.parse(Path(run.__file__).read_text("utf-8"), feature_version=(3, 7))
    assert isinstance(run.run.__annotations__["cwd"], str), "3.9 cannot evaluate `Path | None`"


def test_the_package_imports_each_of_its_dependencies():
    source = "".join(path.read_text("utf-8") for path in run.ROOT.glob("teachkit/**/*.py"))
    modules, names = re.findall(r"(?m)^\s*(?:from|import) (\w+)", source), packages_distributions()
    imported = {canonicalize_name(name) for module in modules for name in names.get(module, [])}
    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    # One with a marker only holds back what JupyterLab brings, on a platform that lacks wheels.
    declared = {each.name for each in map(Requirement, project["dependencies"]) if not each.marker}
    assert declared <= imported
