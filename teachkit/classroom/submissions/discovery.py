"""Listing every file in a directory or a zip, and in the zips inside it. Nothing is extracted."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from teachkit.classroom.cells import MAX_NOTEBOOK_BYTES
from teachkit.classroom.paths import is_notebook, is_system_file
from teachkit.classroom.submissions.records import FileReader

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_FILE_COUNT = 20_000
MAX_NESTED_FILE_COUNT = 2_000  # in one student's zip


@contextmanager
def discover_files(
    root: Path, is_excluded: Callable[[Path], bool] = lambda _: False
) -> Iterator[dict[str, FileReader]]:
    """Yield a reader for each file, by its path inside `root`: a directory, zip or notebook."""
    if root.is_dir():
        yield _expand_zips(_list_directory(root, is_excluded))
    elif not root.exists():
        raise ValueError(f"there is no directory or zip at {root}.")
    elif is_notebook(root.name):
        yield {root.name: _create_reader(_open_regular_file, root.resolve())}
    else:
        try:
            archive = zipfile.ZipFile(root)
        except zipfile.BadZipFile:
            raise ValueError(f"{root} is not a directory, a notebook or a complete zip.") from None
        with archive:
            members = _list_members(archive).items()
            yield _expand_zips({name: _create_reader(archive.open, info) for name, info in members})


def _list_directory(root: Path, is_excluded: Callable[[Path], bool]) -> dict[str, FileReader]:
    files: dict[str, FileReader] = {}
    for parent, directory_names, file_names in os.walk(root):
        paths = [Path(parent, name) for name in directory_names + file_names]
        directory_names.clear()
        for path in paths:
            if is_excluded(path):
                continue
            if path.is_dir() and not (path.is_symlink() or is_system_file(path.name)):
                directory_names.append(path.name)
            else:  # a link or a hidden directory is listed as one file
                files[path.relative_to(root).as_posix()] = _create_reader(_open_regular_file, path)
        _validate_file_count(files)
    return files


def _open_regular_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # it might point at another student's work
        raise ValueError("a link, which is not followed. Put a copy in its place")
    return path.open("rb")


def _create_reader[**P](
    open_file: Callable[P, IO[bytes]], *args: P.args, **kwargs: P.kwargs
) -> FileReader:
    def read_file() -> bytes:
        try:
            with open_file(*args, **kwargs) as stream:
                content = stream.read(MAX_NOTEBOOK_BYTES + 1)
        except ValueError:
            raise
        except Exception as error:  # a corrupt zip member can fail in many ways
            raise ValueError(f"the file could not be read ({type(error).__name__})") from None
        if len(content) > MAX_NOTEBOOK_BYTES:
            raise ValueError(f"larger than {MAX_NOTEBOOK_BYTES // 10**6} MB")
        return content

    return read_file


def _list_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    unpacked_bytes = sum(member.file_size for member in members)
    if len(members) > MAX_FILE_COUNT or unpacked_bytes > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"the zip is past the limit of {MAX_UNPACKED_BYTES // 10**9} GB unpacked and "
            f"{MAX_FILE_COUNT:,} files. Grade it in parts."
        )
    by_name = {}
    for member in members:
        path = PureWindowsPath(member.filename)  # accepts both separators
        if path.anchor or ".." in path.parts:
            raise ValueError(f"the zip is refused: {member.filename!r} leaves its directory.")
        if path.as_posix() in by_name:
            raise ValueError(f"the zip holds two files named {member.filename!r}. Rename one.")
        by_name[path.as_posix()] = member
    return by_name


def _expand_zips(files: dict[str, FileReader]) -> dict[str, FileReader]:
    """Treat each zip that holds a notebook as a directory. Any other zip stays a file."""
    expanded: dict[str, FileReader] = {}
    for name, read in files.items():
        members = {}
        if name.lower().endswith(".zip") and not is_system_file(name):
            try:
                members = _list_members(zipfile.ZipFile(io.BytesIO(read())))
            except (ValueError, NotImplementedError, zipfile.BadZipFile) as error:
                read = partial(_raise_unreadable, f"a zip that cannot be opened ({error})")
        if len(members) > MAX_NESTED_FILE_COUNT:  # one student must not exhaust the class's limit
            reason = f"a zip of over {MAX_NESTED_FILE_COUNT:,} files"
            members, read = {}, partial(_raise_unreadable, reason)
        if any(is_notebook(each) and not is_system_file(each) for each in members):
            for member_name, member in members.items():
                expanded[f"{name}/{member_name}"] = _create_reader(_open_member, read, member)
        else:
            expanded[name] = read
        _validate_file_count(expanded)
    return expanded


def _open_member(read_zip: FileReader, member: zipfile.ZipInfo) -> IO[bytes]:
    return zipfile.ZipFile(io.BytesIO(read_zip())).open(member.filename)


def _raise_unreadable(reason: str) -> bytes:
    raise ValueError(reason)


def _validate_file_count(files: dict[str, FileReader]) -> None:
    if len(files) > MAX_FILE_COUNT:
        raise ValueError(f"there are over {MAX_FILE_COUNT:,} files. Grade them in parts.")
