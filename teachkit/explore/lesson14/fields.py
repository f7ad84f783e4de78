"""A menu or a box for each argument of `study` and `read_table`, under the argument's name."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from teachkit.metrics import METRICS
from teachkit.tables.checks.target import TASKS
from teachkit.tables.study.choosing import MODELS
from teachkit.tables.words import as_list

ROWS = {
    "": ["target", "task", "model"],
    "Columns and split": ["drop", "keep", "time", "groups"],
    "Fitting": ["metric", "lam", "log", "degree", "goal"],
    "Reading the file": ["sep", "decimal", "dayfirst", "header"],
}
BOXES = {"lam": "from; to, as in 1e-8; 1e6", "goal": "a target for the diagnosis"}
BOXES |= {"sheet": "its name", "encoding": "such as cp1251"}
BOXES |= dict.fromkeys(["names", "missing", "text"], "parted by ;")
ROWS["Reading the file"] += [*BOXES][2:]
MENUS: dict[str, list[Any]] = {  # None is the default. The first three also list the columns
    "target": [],
    "time": [None, False, True],
    "groups": [None],
    "task": [None, *TASKS],
    "model": [*MODELS],
    "metric": [None, *METRICS],
    "log": [False, True],
    "degree": [1, 2],
    "sep": [None, *",;\t| "],
    "decimal": [None, *".,"],
    "dayfirst": [None, True, False],
    "header": [None, *range(31)],
}
LABELS = {None: "automatic", ",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
LABELS |= {" ": "spaces", ".": "point"}


class Fields:
    """Calls `chosen(name, value)` when the learner changes one."""

    def __init__(self, chosen: Callable[[str, Any], None]) -> None:
        self._chosen, self._setting = chosen, False
        self.by_name: dict[str, Any] = {name: widgets.Dropdown() for name in MENUS}
        self.by_name |= {name: widgets.SelectMultiple(rows=4) for name in ("drop", "keep")}
        for name, example in BOXES.items():
            self.by_name[name] = widgets.Text(placeholder=example, continuous_update=False)
        for name, field in self.by_name.items():
            field.description = name
            field.observe(self._changed, "value")
        first, *others = (
            widgets.Box([self.by_name[name] for name in row], layout={"flex_flow": "row wrap"})
            for row in ROWS.values()
        )
        more = widgets.Accordion(others, selected_index=None)
        for i, title in enumerate([*ROWS][1:]):
            more.set_title(i, title)
        self.box = widgets.VBox([first, more])

    def _changed(self, change: Any) -> None:
        name, value = change.owner.description, change.new
        if name in ("lam", "names", "missing", "text"):
            value = [word.strip() for word in value.split(";") if word.strip()]
        if not self._setting:
            self._chosen(name, None if value in ("", [], ()) else value)

    def show(self, columns: list[str], options: dict[str, Any]) -> None:
        """Make every field say what was chosen."""
        self._setting = True
        for name, field in self.by_name.items():
            value = options.get(name)
            if name == "goal":  # no choice of the study's
                continue
            if name in BOXES:
                words = as_list(value)
                field.value = "; ".join(words[:1] + words[1:][-1:] if name == "lam" else words)
            elif name in MENUS:
                menu = MENUS[name] + columns * (name in ("target", "time", "groups"))
                menu += [value] * (value is not None and value not in menu)  # as set in code
                field.options = [(LABELS.get(each, str(each)), each) for each in menu]
                field.index = menu.index(value) if value in menu else 0 if menu else None
            else:
                field.options = columns
                field.value = [each for each in as_list(value) if each in columns]
        self._setting = False
