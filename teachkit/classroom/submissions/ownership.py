"""Assigning each discovered file to an owner, and selecting the files to grade."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from pathlib import Path

from teachkit.classroom.paths import is_data_file, is_notebook, is_system_file, remove_extension
from teachkit.classroom.submissions.layout import Layout, infer_students
from teachkit.classroom.submissions.names import (
    COURSE_NAME_PATTERN,
    StudentIndex,
    is_late_directory,
    is_personal_name,
)
from teachkit.classroom.submissions.records import (
    FileReader,
    NameSource,
    Owner,
    SiteFile,
    SubmittedFile,
)

# Returns the files whose paths a course site generated.
type SiteParser = Callable[
    [Mapping[str, FileReader], StudentIndex, Layout | None], dict[str, SiteFile]
]


class FilePriority(IntEnum):
    """Only a student's files of the highest priority are graded."""

    SITE_METADATA = 0
    DATA = 1
    OTHER = 2
    PUBLISHED_SOLUTION = 3  # a copy of the course may include them
    NOTEBOOK = 4


def assign_owners(
    files: Mapping[str, FileReader],
    root: Path,
    output_directory: Path,
    index: StudentIndex,
    layout: Layout | None,
    parse_site_files: SiteParser,
) -> tuple[list[SubmittedFile], list[str]]:
    """Return the files to grade, and the paths of all others. `files` were found in `root`."""
    base = root.resolve() if root.is_dir() or not is_notebook(root.name) else root.parent.resolve()
    output_ancestors = {output_directory.resolve(), *output_directory.resolve().parents}
    files = {_replace_surrogates(path): read for path, read in files.items()}
    visible = {path: read for path, read in files.items() if not is_system_file(path)}

    def parse_paths(files: Mapping[str, FileReader]) -> dict[str, SiteFile]:
        return parse_site_files(files, index, layout)

    prefix = _find_student_prefix(base, visible, output_ancestors, index, parse_paths)
    visible = {prefix + path: read for path, read in visible.items()}
    site_files = parse_paths(visible)
    owners = {
        path: Owner(each.student_name, NameSource.SITE, each.site, each.student_id)
        for path, each in site_files.items()
        if each.student_name
    }
    names = infer_students([path for path in visible if path not in site_files], index, layout)
    source = NameSource.CLASS if len(set(names.values())) > 1 else NameSource.FILE
    for path, name in names.items():
        owners[path] = Owner(name, _classify_name(name, path, prefix, index) or source)

    paths_by_owner = defaultdict(list)
    for path, owner in owners.items():
        paths_by_owner[owner.name, owner.site_id].append(path)
    selected = {
        path for paths in paths_by_owner.values() for path in select_files(paths, site_files)
    }
    enclosing = [base, *(parent for parent in base.parents if parent not in output_ancestors)]
    is_late_root = any(is_late_directory(directory.name) for directory in enclosing)

    submitted, ignored = [], []
    for relative_path in sorted(files, key=str.casefold):
        if (path := prefix + relative_path) not in selected:
            ignored.append(path)
            continue
        site_file, location = (
            site_files.get(path),
            _replace_surrogates(f"{base.as_posix()}/{relative_path}"),
        )
        is_late = is_late_root or any(map(is_late_directory, path.split("/")[:-1]))
        is_late = is_late or bool(site_file and site_file.is_late)
        submitted.append(
            SubmittedFile(owners[path], path, location, is_late, site_file, visible[path])
        )
    return submitted, ignored


def select_files(paths: Iterable[str], site_files: Mapping[str, SiteFile]) -> list[str]:
    """Return those of one student's `paths` that count: by priority, then by attempt."""
    priorities = {path: _get_priority(path, site_files.get(path)) for path in paths}
    best_priority = max(priorities.values(), default=None)
    times = {
        path: site_files[path].attempt_time if path in site_files else ""
        for path, priority in priorities.items()
        if priority == best_priority
    }
    last_time = max(times.values(), default="")
    return [path for path, time in times.items() if time == last_time or not all(times.values())]


def _replace_surrogates(path: str) -> str:
    """Spell out the bytes of a file name that is not UTF-8, so that it can be stored."""
    return path.encode(errors="backslashreplace").decode().replace("\\udc", "%")


def _get_priority(path: str, site_file: SiteFile | None) -> FilePriority:
    if site_file and site_file.is_metadata:
        return FilePriority.SITE_METADATA
    if not is_notebook(path):
        return FilePriority.DATA if is_data_file(path) else FilePriority.OTHER
    is_solution = re.search(r"(^|/)solutions/[\dc]\d-[^/]*$", path)
    return FilePriority.PUBLISHED_SOLUTION if is_solution else FilePriority.NOTEBOOK


def _classify_name(name: str, path: str, prefix: str, index: StudentIndex) -> NameSource | None:
    """Return the source of `name` if it is less reliable than a personal name inside the root."""
    base_name, file_name = name.rpartition("/")[2], path.rpartition("/")[2]
    if base_name == remove_extension(file_name):
        is_generic = _is_generic_file(file_name, index)
    else:
        is_generic = not is_personal_name(base_name, is_directory=True)
    if is_generic:
        return NameSource.NONE
    in_prefix = base_name in prefix.removesuffix(".zip/").split("/")
    return NameSource.DIRECTORY if in_prefix else None


def _is_generic_file(file_name: str, index: StudentIndex) -> bool:
    is_personal = is_personal_name(remove_extension(file_name), is_directory=False)
    return file_name in index.notebook_names or not is_personal


def _find_student_prefix(
    base: Path,
    files: Mapping[str, FileReader],
    output_ancestors: set[Path],
    index: StudentIndex,
    parse_paths: Callable[[Mapping[str, FileReader]], dict[str, SiteFile]],
) -> str:
    """Return the end of `base` that names the student, if `files` are one student's, or ""."""
    notebooks = list(filter(is_notebook, files))
    has_one_notebook = len(notebooks) == 1
    is_unnamed = has_one_notebook and _is_unnamed_path(notebooks[0], index)
    if not base.is_dir():  # a zip
        site_file = parse_paths({base.name: bytes}).get(base.name)
        is_known = index.has_name(base.stem) or (site_file and site_file.student_id in index.ids)
        return f"{base.name}/" if is_unnamed or (is_known and has_one_notebook) else ""
    is_from_site = bool(parse_paths(files))
    prefix, is_nearest = "", True
    for directory in [base, *base.parents][:-1]:
        prefix = f"{directory.name}/{prefix}"
        is_site_directory = parse_paths({f"{directory.name}/_": bytes})
        if (is_site_directory and not is_from_site) or any(
            prefix + p in index.paths for p in files
        ):
            return prefix
        if is_nearest and not COURSE_NAME_PATTERN.match(directory.name):
            is_nearest = False
            is_personal = is_personal_name(directory.name, is_directory=True)
            if has_one_notebook and index.has_name(directory.name):
                return prefix
            if is_unnamed and is_personal and directory not in output_ancestors:
                return prefix
    return ""


def _is_unnamed_path(path: str, index: StudentIndex) -> bool:
    *directories, file_name = path.split("/")
    has_name = any(is_personal_name(name, is_directory=True) for name in directories)
    return not has_name and _is_generic_file(file_name, index)
