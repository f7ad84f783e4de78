"""Selecting the files of the site, and the page that each becomes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import nbformat

from teachkit import course, questions
from teachkit.classroom.cells import read_cells
from teachkit.classroom.site.config import CONFIG_FILE, CourseConfig
from teachkit.classroom.site.privacy import PrivacyFilter
from teachkit.notices import suggest

MANUAL_DIRECTORY = course.source().parent  # a checkout, or the installed package
RESERVED_PAGES = {"index", "search", "run"}


@dataclass
class Contents:
    """Each group maps a file to its page: a path in the site, without ".html"."""

    directory: Path
    privacy: PrivacyFilter
    lessons: dict[Path, str] = field(default_factory=dict)
    exercises: dict[Path, str] = field(default_factory=dict)
    solutions: dict[Path, str] = field(default_factory=dict)
    manual: dict[Path, str] = field(default_factory=dict)
    renamed: dict[Path, Path] = field(default_factory=dict)  # by the course's original path
    withheld: dict[Path, str] = field(default_factory=dict)  # private files, and the reason

    @property
    def notebooks(self) -> dict[Path, str]:
        return self.lessons | self.exercises | self.solutions

    @property
    def pages(self) -> dict[Path, str]:
        return self.notebooks | self.manual

    def find_lesson(self, path: Path) -> Path:
        """Return the path that the lesson of an exercise or solution notebook has or would have."""
        original = next((old for old, new in self.renamed.items() if new == path), path)
        lesson = self.directory / original.name
        return self.renamed.get(lesson, lesson)

    def is_course_notebook(self, path: Path) -> bool:
        """Return whether `path` is, or was, where a lesson or its exercises belong."""
        is_bundled = (
            path.is_relative_to(self.directory)
            and (course.source() / path.relative_to(self.directory)).is_file()
        )
        directories = (self.directory, self.directory / "exercises")
        return (
            path.suffix == ".ipynb"
            and path.parent in directories
            and (is_bundled or path.is_file())
        )


def select_contents(directory: Path, config: CourseConfig, has_solutions: bool) -> Contents:
    """Select the notebooks of `directory`, which is laid out as the course's is, and the manual."""
    if not directory.is_dir():
        raise NotADirectoryError(f"there is no directory {directory}.")
    directory = directory.resolve()
    contents = Contents(directory, PrivacyFilter(directory), renamed=_find_renamed(directory))
    contents.manual = _list_manual_pages() if config.manual else {}
    all_lessons, all_exercises = (
        _list_notebooks(directory),
        _list_notebooks(directory / "exercises"),
    )
    selected = [*all_lessons, *all_exercises]
    if config.lessons is not None:
        selected = [
            *{_find_listed(name, all_lessons, all_exercises): None for name in config.lessons}
        ]
        selected += [
            e for lesson in selected for e in all_exercises if contents.find_lesson(e) == lesson
        ]
    for path in selected:
        read_notebook(path)
        if reason := contents.privacy.find_reason(path):
            contents.withheld[path] = reason
        else:
            group = contents.lessons if path.parent == directory else contents.exercises
            group[path] = _create_page_name(path, directory)
    for path in _list_notebooks(directory / "solutions") if has_solutions else []:
        if config.lessons is None or contents.find_lesson(path) in map(
            contents.find_lesson, selected
        ):
            contents.solutions[path] = _create_page_name(path, directory)
    if not contents.lessons:
        raise ValueError(f"{directory} holds no lesson: no .ipynb file without answers in it.")
    used_pages = set(RESERVED_PAGES)
    for path, page in contents.notebooks.items():
        if page.lower() in used_pages:
            raise ValueError(f"rename {path.name}: the site already has a page {page}.html.")
        used_pages.add(page.lower())
    return contents


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """Read a notebook, and validate its questions."""
    try:
        notebook = nbformat.read(path, as_version=4)
        questions.in_notebook(notebook)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} cannot be read. {error}") from None
    return notebook


def _list_notebooks(directory: Path) -> list[Path]:
    def get_natural_key(path: Path) -> list[str]:  # so that 2 comes before 10
        return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]

    return sorted(directory.glob("[!.]*.ipynb"), key=get_natural_key)


def _find_listed(name: str, lessons: list[Path], exercises: list[Path]) -> Path:
    """Return the notebook that `name` stands for: its file name, or its number."""
    key = name.strip().lower().removeprefix("exercises/").removesuffix(".ipynb")
    for paths in (lessons, exercises):
        matches = [path for path in paths if path.stem.lower() == key]
        matches = matches or [
            p for p in paths if re.split(r"[-_ ]", p.stem.lower())[0].lstrip("0") == key.lstrip("0")
        ]
        if len(matches) > 1:
            raise ValueError(
                f"in {CONFIG_FILE}, {name!r} fits {matches[0].name} and {matches[1].name}."
            )
        if matches:
            return matches[0]
    advice = suggest(name, [path.stem for path in lessons])
    raise ValueError(f"{CONFIG_FILE} lists {name!r}, which is no notebook beside it. {advice}")


def _find_renamed(directory: Path) -> dict[Path, Path]:
    """Recognize the course's notebooks under other names, by the cells that they still share."""
    renamed = {}
    for subdirectory in (".", "exercises"):
        originals = _list_notebooks(course.source() / subdirectory)
        names = {path.name for path in originals}
        candidates = {
            p: _read_sources(p)
            for p in _list_notebooks(directory / subdirectory)
            if p.name not in names
        }
        for original in originals if candidates else []:
            if not (path := directory / subdirectory / original.name).exists():
                sources = _read_sources(original)
                shared_counts = {each: len(sources & candidates[each]) for each in candidates}
                best = max(shared_counts, key=shared_counts.__getitem__)
                if 3 * shared_counts[best] > len(sources):
                    renamed[path] = best
    return renamed


def _read_sources(path: Path) -> set[str]:
    try:
        return {cell.source for cell in read_cells(path.read_bytes())}
    except ValueError:  # reported if the file is selected
        return set()


def _create_page_name(path: Path, directory: Path) -> str:
    stem = re.sub(r"[^\w.-]+", "-", path.stem).strip("-.") or "lesson"
    return stem if path.parent == directory else f"{path.parent.name}/{stem}"


def _list_manual_pages() -> dict[Path, str]:
    """Return the README, the pages in the order of its table, and the changelog."""
    readme = MANUAL_DIRECTORY / "README.md"
    text = readme.read_text("utf-8")
    paths = sorted(
        MANUAL_DIRECTORY.glob("docs/*.md"), key=lambda path: text.rfind(f"docs/{path.name}")
    )
    paths.append(MANUAL_DIRECTORY / "CHANGELOG.md")
    return {readme: "manual/index"} | {path: f"manual/{path.stem.lower()}" for path in paths}
