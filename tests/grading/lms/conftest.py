import zipfile

import pytest
from submissions import read_csv, zipped


@pytest.fixture
def fill_gradebook(tmp_path, run_command):
    """Grade a download with a gradebook, and return the rows of the file to upload."""

    def fill(files, gradebook, *options, delimiter=","):
        (tmp_path / "book.csv").write_text(gradebook, encoding="utf-8")
        paths = [zipped(tmp_path / "class.zip", files)] if files else []
        fill.printed = run_command(*paths, "--gradebook", "book.csv", *options)
        return read_csv(tmp_path / "grades-gradebook.csv", delimiter=delimiter)

    return fill


@pytest.fixture
def read_feedback_zip(tmp_path):
    def read_members():
        with zipfile.ZipFile(tmp_path / "grades-feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return read_members
