"""`course.toml`, with which an instructor chooses the lessons and names the site."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from teachkit.notices import suggest

CONFIG_FILE = "course.toml"
KEY_TYPES = {"title": str, "repository": str, "lessons": list, "manual": bool}
TYPE_NAMES = {str: "text in quotes", list: 'a list such as ["01", "04"]', bool: "true or false"}


@dataclass(frozen=True)
class CourseConfig:
    title: str = "teachkit"
    repository: str | None = None
    lessons: list[str] | None = None  # by default all, in the order of their names
    manual: bool = True


def read_config(directory: Path) -> CourseConfig:
    if not (path := directory / CONFIG_FILE).is_file():
        return CourseConfig()
    try:
        values = {
            key.lower(): value for key, value in tomllib.loads(path.read_text("utf-8-sig")).items()
        }
    except ValueError as error:
        raise ValueError(f"{path} is not valid TOML in UTF-8: {error}") from None
    for key, value in values.items():
        if key not in KEY_TYPES:
            raise ValueError(f"{path} has the unknown key {key!r}. {suggest(key, KEY_TYPES)}")
        if not isinstance(value, KEY_TYPES[key]):
            raise ValueError(
                f"in {path}, {key} must be {TYPE_NAMES[KEY_TYPES[key]]}, not {value!r}."
            )
    if "lessons" in values:
        values["lessons"] = [str(name) for name in values["lessons"]]
    return CourseConfig(**values)
