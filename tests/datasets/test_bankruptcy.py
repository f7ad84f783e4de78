"""The loader, against a server on loopback. No test here knows the real address."""

import hashlib
import http.server
import io
import os
import shutil
import subprocess
import threading
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pooch
import pytest
from scipy.io import arff

import teachkit as tk
from teachkit.classroom.site.executor import create_client
from teachkit.datasets import polish

MADE_UP = ("@relation x\n@data\n" + "1," * 64 + "0\n" + "?," + "2.5," * 63 + "1\n").encode()


def zipped(content, name="5year.arff"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1year.arff", "another year")
        archive.writestr(name, content)
    return buffer.getvalue()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        source = self.server
        source.requests += 1
        if source.silent:
            source.done.wait(10)
            return
        self.send_response(source.status)
        self.send_header("Content-Length", str(len(source.body)))
        self.end_headers()
        self.wfile.write(source.body[: source.cut])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def source(monkeypatch, tmp_path):
    """A server that holds a made-up file, and empty folders for the loader to look in."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    vars(server).update(body=zipped(MADE_UP), status=200, cut=None, silent=False, requests=0)
    server.done, server.cache = threading.Event(), tmp_path / "cache"
    server.real_hash = polish.SHA256
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(polish, "URL", f"http://127.0.0.1:{server.server_port}/data.zip")
    monkeypatch.setattr(polish, "SHA256", hashlib.sha256(MADE_UP).hexdigest())
    monkeypatch.setattr(pooch, "os_cache", lambda _: server.cache)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("TEACHKIT_DATA", raising=False)
    monkeypatch.chdir(tmp_path)
    yield server
    server.done.set()
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="module")
def real_file(data_file):
    return data_file("5year.arff").resolve()


def test_it_downloads_once_with_a_progress_bar(source, capsys):
    for _ in range(2):
        X, y = tk.datasets.bankruptcy()
        assert X.shape == (2, 64) and np.isnan(X.iloc[1, 0]) and y.tolist() == [0, 1]
    assert source.requests == 1 and os.listdir(source.cache) == ["5year.arff"]
    assert "100%" in capsys.readouterr().err


def test_the_real_file_downloads_and_reads_as_scipy_reads_it(real_file, source, monkeypatch):
    monkeypatch.setattr(polish, "SHA256", source.real_hash)
    source.body = zipped(real_file.read_bytes())
    X, y = tk.datasets.bankruptcy()
    rows, header = arff.loadarff(real_file)
    assert list(X.columns) == header.names()[:-1] and source.requests == 1
    np.testing.assert_allclose(X, np.column_stack([rows[name] for name in X]), rtol=1e-15)
    assert (y == rows["class"].astype(int)).all()


@pytest.mark.parametrize("named", [True, False])
def test_a_copy_of_ones_own_is_used_and_checked(named, source, tmp_path, monkeypatch):
    folder = tmp_path / "data" if named else tmp_path
    folder.mkdir(exist_ok=True)
    if named:
        monkeypatch.setenv("TEACHKIT_DATA", str(folder))
    (folder / "5year.arff").write_bytes(MADE_UP)
    assert len(tk.datasets.bankruptcy()[1]) == 2
    (folder / "5year.arff").write_bytes(MADE_UP[:-9])
    with pytest.raises(OSError, match="not the published file"):
        tk.datasets.bankruptcy()
    assert source.requests == 0


def test_the_variable_may_name_the_file_itself(source, tmp_path, monkeypatch):
    own = tmp_path / "data" / "5year.arff"
    own.parent.mkdir()
    own.write_bytes(MADE_UP)
    monkeypatch.setenv("TEACHKIT_DATA", str(own))
    assert len(tk.datasets.bankruptcy()[1]) == 2 and source.requests == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("polish+companies+bankruptcy+data.zip", zipped(MADE_UP)),
        ("data (1).ZIP", zipped(MADE_UP, "folder/5year.arff")),
        ("polish+companies+bankruptcy+data/5year.arff", MADE_UP),
    ],
    ids=["as published", "zipped again", "unzipped"],
)
def test_the_download_may_be_left_as_the_browser_saved_it(name, content, source, monkeypatch):
    own = Path("downloads", name)
    own.parent.mkdir(parents=True)
    own.write_bytes(content)
    Path("downloads/a.zip").write_text("not a zip")
    Path("downloads/b.zip").write_bytes(zipped(b"", "other.txt"))
    for named in ("downloads", own):
        monkeypatch.setenv("TEACHKIT_DATA", str(named))
        assert len(tk.datasets.bankruptcy()[1]) == 2 and source.requests == 0
    own.write_bytes(zipped(MADE_UP[:-9]))
    with pytest.raises(OSError, match="not the published file"):
        tk.datasets.bankruptcy()


def test_a_named_folder_without_the_file_is_left_alone(source, tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHKIT_DATA", str(tmp_path / "data"))
    tk.datasets.bankruptcy()
    assert source.requests == 1 and not (tmp_path / "data").exists()


FAULTS = {
    "server error": {"status": 503},
    "cut short": {"cut": 100},
    "no answer": {"silent": True},
    "a login page": {"body": b"<html>Sign in to use this network</html>"},
    "other data": {"body": zipped(MADE_UP.replace(b"2.5", b"2.6"))},
    "no such member": {"body": zipped(MADE_UP, "4year.arff")},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failure_says_what_to_do_and_leaves_nothing(fault, source, tmp_path, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(polish, "PATIENCE", 0.3)
        for name, value in FAULTS[fault].items():
            broken.setattr(source, name, value)
        with pytest.raises(FileNotFoundError) as error:
            tk.datasets.bankruptcy()
    for needed in (polish.URL, "5year.arff", str(tmp_path.resolve()), "TEACHKIT_DATA"):
        assert needed in str(error.value)
    assert os.listdir(source.cache) == []
    assert len(tk.datasets.bankruptcy()[1]) == 2


def test_with_no_connection_it_says_what_to_do(source):
    source.shutdown()
    source.server_close()
    with pytest.raises(FileNotFoundError, match="(?s)ConnectionError.*put the zip, or the 5year"):
        tk.datasets.bankruptcy()


def test_a_notebook_shows_the_message_and_no_traceback(source):
    source.status = 503
    code = f"from teachkit.datasets import polish\npolish.URL = {polish.URL!r}\n"
    code += f"polish.pooch.os_cache = lambda _: {str(source.cache)!r}\npolish.bankruptcy()"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    with create_client(notebook, allow_errors=True) as client:
        error = client.execute().cells[0].outputs[-1]
    assert error.traceback[0].startswith("The bankruptcy data") and len(error.traceback) == 5


def test_an_interrupt_while_writing_leaves_nothing(source, monkeypatch):
    def interrupted(path, content):
        with open(path, "wb") as file:
            file.write(content[:20])
        raise KeyboardInterrupt

    with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
        broken.setattr(Path, "write_bytes", interrupted)
        tk.datasets.bankruptcy()
    assert os.listdir(source.cache) == []


def test_a_damaged_cache_is_replaced(source):
    source.cache.mkdir()
    (source.cache / "5year.arff").write_bytes(MADE_UP[:50])
    assert len(tk.datasets.bankruptcy()[1]) == 2 and source.requests == 1


@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("timeout")), reason="needs bash")
def test_the_binder_build_asks_for_the_file_and_survives_a_failure(tmp_path, pytestconfig):
    python = tmp_path / "python"  # a stand-in, for which the source is down
    python.write_text('#!/bin/sh\ncase "$*" in *"datasets.bankruptcy()"*) exit 1;; esac\n')
    python.chmod(0o755)
    done = subprocess.run(
        ["bash", pytestconfig.rootpath / "binder" / "postBuild"],
        env={"HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "could not be fetched" in done.stderr
