import shutil
from functools import partial

import fake_grader
import pytest
from homework import assign
from submissions import read_csv

from teachkit import cli


@pytest.fixture(scope="session")
def bubblewrap():
    if shutil.which("bwrap") is None:
        pytest.skip("bubblewrap is not installed")


@pytest.fixture(scope="session")
def grade(bubblewrap):
    """Run `teachkit grade`, and return the rows by student."""

    def run(path, *options, out=None):
        out = out or path.parent / "grades.csv"
        cli.main(["grade", str(path), "--out", str(out), *map(str, options)])
        return {row["student"]: row for row in read_csv(out)}

    return run


@pytest.fixture(scope="session")
def hw1(tmp_path_factory):
    """The tests' assignment. Its seed is fixed, since an honest claim can be unlucky."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.token_hex", lambda _: "5eed" * 8)
        return assign(tmp_path_factory.mktemp("instructor"))


@pytest.fixture
def fake_execution():
    with fake_grader.replace_execution() as executed:
        yield executed


@pytest.fixture
def run_command(tmp_path, fake_execution):
    """Run `teachkit grade` in `tmp_path` with the fake grader, and return what it printed."""
    return partial(fake_grader.run_command, tmp_path)
