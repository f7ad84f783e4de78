"""Inferring each file's student from the directory layout, for files that no course site named."""

import re
from collections import Counter, defaultdict
from enum import StrEnum
from itertools import takewhile

from teachkit.classroom.paths import is_data_file, is_notebook, remove_extension
from teachkit.classroom.submissions.names import (
    COURSE_NAME_PATTERN,
    StudentIndex,
    is_late_directory,
    is_personal_name,
    split_words,
)


class Layout(StrEnum):
    """The values of `--layout`, which says what names the students."""

    FILES = "files"
    DIRECTORIES = "folders"
    CANVAS = "canvas"


class _ParsedPath:
    """A path's parts, without the extension of the file or of any zip that contains it."""

    def __init__(self, path: str, index: StudentIndex) -> None:
        *directories, file_name = path.split("/")
        self.parts = [re.sub(r"(?i)\.zip$", "", name) for name in directories]
        self.parts.append(remove_extension(file_name))
        self.file_depth = len(directories)
        self._name_depths = [
            depth
            for depth, part in enumerate(self.parts)
            if is_personal_name(part, is_directory=depth < self.file_depth)
            and (depth < self.file_depth or file_name not in index.notebook_names)
        ]

    def find_name_depths(self, min_depth: int = 0) -> list[int]:
        """Return the indices, from `min_depth` on, of the parts that could name a student."""
        return [depth for depth in self._name_depths if depth >= min_depth]


def infer_students(paths: list[str], index: StudentIndex, layout: Layout | None) -> dict[str, str]:
    """Return the student of each path that has one: its first name below the class's directory."""
    parsed = {path: _ParsedPath(path, index) for path in paths}
    notebooks = [each for path, each in parsed.items() if is_notebook(path)]
    in_named_directories = [
        each
        for path, each in parsed.items()
        if not is_data_file(path) and each.find_name_depths()[:1] not in ([], [each.file_depth])
    ]
    informative = notebooks + in_named_directories or list(parsed.values())
    class_depth = _find_class_depth(informative, notebooks, index, layout)
    class_parts = informative[0].parts[:class_depth] if informative else []
    notebook_counts = Counter(tuple(each.parts[:-1]) for each in notebooks)

    student_paths: dict[str, tuple[str, ...]] = {}
    nested_names: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for path, each in parsed.items():
        parts, depths = each.parts, each.find_name_depths(class_depth)
        is_loose_data = is_data_file(path) and depths[:1] in ([], [each.file_depth])
        if parts[:class_depth] != class_parts or is_loose_data:
            continue
        if depths:
            known_depths = [
                depth for depth in depths if not layout and index.has_name(parts[depth])
            ]
            depth = depths[-1] if layout is Layout.FILES else (known_depths or depths)[0]
            student_path = student_paths[path] = tuple(
                part for part in parts[class_depth : depth + 1] if not is_late_directory(part)
            )
            nested = next((parts[other] for other in depths if other > depth), None)
            if nested and is_notebook(path) and not (known_depths or layout):
                repeats_name = set(split_words(student_path[-1])) <= set(split_words(nested))
                nested_names[student_path] |= set() if repeats_name else {nested}
        elif is_notebook(path):
            is_alone = notebook_counts[tuple(parts[:-1])] == 1 or layout is Layout.DIRECTORIES
            directories = [p for p in parts[class_depth:-1] if not COURSE_NAME_PATTERN.match(p)]
            name_parts = directories if is_alone and directories else parts[class_depth:]
            student_paths[path] = ("/".join(name_parts),)
    for student_path, names in nested_names.items():
        if len(names) > 1:
            raise _create_ambiguity_error("/".join(student_path), sorted(names))
    # Two sections may each have a student of one name.
    name_counts = Counter(student_path[-1] for student_path in set(student_paths.values()))
    return {
        path: parts[-1] if name_counts[parts[-1]] == 1 else "/".join(parts)
        for path, parts in student_paths.items()
    }


def _find_class_depth(
    paths: list[_ParsedPath],
    notebooks: list[_ParsedPath],
    index: StudentIndex,
    layout: Layout | None,
) -> int:
    """Return how many directories enclose the whole class: 1 for `ml/ada.ipynb`, `ml/bo.ipynb`."""
    levels = zip(*(path.parts[:-1] for path in paths), strict=False)
    common_depth = len([*takewhile(lambda names: len(set(names)) == 1, levels)])
    named_depths = [d for d in paths[0].find_name_depths() if d < common_depth] if paths else []
    if not named_depths or layout is Layout.FILES:
        return common_depth
    first_names = [
        (path, depths[0]) for path in paths if (depths := path.find_name_depths(common_depth))
    ]
    if layout is Layout.DIRECTORIES:
        has_directories = any(depth < path.file_depth for path, depth in first_names)
        return common_depth if has_directories else named_depths[-1]
    if len({path.parts[depth] for path, depth in first_names}) > 1:
        return common_depth
    directory = paths[0].parts[named_depths[-1]]
    set_prefixes = [tuple(re.findall(r"^\d\d-", path.parts[-1])) for path in notebooks]
    if len(set(set_prefixes)) < len(set_prefixes) and not index.has_name(directory):
        raise _create_ambiguity_error(directory, [path.parts[-1] for path in notebooks])
    return named_depths[-1]  # the directory of the only student


def _create_ambiguity_error(directory: str, names: list[str]) -> ValueError:
    return ValueError(
        f"is {directory} one student's directory, or are {' and '.join(names[:2])} in it different "
        "students? Add --layout folders for the first, or --layout files for the second."
    )
