"""Lesson 14's workbench: the whole method on the learner's own table."""

import itertools
from pathlib import Path
from typing import Any

import pandas as pd

from teachkit.explore.lesson14.study_explorer import study_explorer
from teachkit.tables.example import apartments
from teachkit.tables.reading import READING, Read, load
from teachkit.tables.study import study
from teachkit.tables.study.result import Study


class Workbench:
    """What `your_data` returns. `.study` is the study on show, for carrying on in code."""

    def __init__(self, source: Any, options: dict[str, Any]) -> None:
        self.source, self.options = source, options
        self.study: Study | None = None
        self.read: Read | None = None
        self._scores: dict[tuple[Any, ...], set[Any]] = {}
        self.run()  # so that a mistake in the arguments is an error in the cell

    @property
    def name(self) -> str:
        if self.source is None or isinstance(self.source, pd.DataFrame):
            return "made-up apartments" if self.source is None else "your DataFrame"
        return str(getattr(self.source, "name", self.source))

    def run(self, **changes: Any) -> None:
        """Study the table with these changes to the choices, in which None means the default."""
        self.study, chosen = None, self.options | changes
        self.options = {name: value for name, value in chosen.items() if value is not None}
        if self.read is None or changes.keys() & READING:
            self.read, reading = None, {k: v for k, v in self.options.items() if k in READING}
            if hasattr(self.source, "seek"):
                self.source.seek(0)
            if self.source is None:
                self.read = load(apartments(), "apartments()", **reading)
            else:
                self.read = load(self.source, **reading)
        self.study = study(self.read, **{"target": self.read.table.columns[-1]} | self.options)

    def open(self, path: str) -> None:
        """Read a file afresh. The choices stay if it is the same one, as when it was corrected."""
        self.options = self.options if path == self.source else {}
        self.source, self.read = path, None
        self.run()

    def upload(self, name: str, content: bytes) -> None:
        """Keep a copy for the study's program to read, under a name that no other file has."""
        wanted = Path("uploads", Path(name).name)
        wanted.parent.mkdir(exist_ok=True)
        paths = (wanted.with_stem(wanted.stem + f"-{i}" * (i > 1)) for i in itertools.count(1))
        path = next(each for each in paths if not each.exists() or each.read_bytes() == content)
        if not path.exists():
            path.write_bytes(content)
        self.open(path.as_posix())

    def look(self) -> str:
        """The test score and its program, with a warning if other models were tested before."""
        assert self.study and self.read
        score, y = self.study.test_score(), self.read.table[self.study.target]
        # A new study seals its test set anew, but the learner has not forgotten the last score.
        seen = self._scores.setdefault((y.name, pd.util.hash_pandas_object(y).sum()), set())
        seen.add(float(self.study.parts.test.score(self.study.model)))
        warning = (
            f"You have now tested {len(seen)} different models on this target. If you choose "
            "among them by these scores, the winner's estimate is optimistic.\n"
        ) * (len(seen) > 1)
        return f"{score!r}\n{warning}\nThis code gives the same score:\n\n{self.study.code}"

    def __repr__(self) -> str:
        return self.study.summary if self.study else "No study"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live form, and a still picture for wherever no kernel runs."""
        from teachkit.explore.engine import live
        from teachkit.explore.lesson14.form import Form

        data: dict[str, Any] = {"text/plain": repr(self)}
        explorer = study_explorer(self.study) if self.study else None
        still: live.Output = data, {}
        if explorer is not None:
            still = data | {"image/png": explorer.still()}, {"image/png": {"alt": explorer.about}}
        return live.show(Form(self, explorer).box, still) if live.in_kernel() else still


def your_data(data: Any = None, target: str | None = None, **options: Any) -> Workbench:
    """Upload a table, pick its target, move lambda, and take one test score.

    `data` is a path or a DataFrame, by default a made-up table of apartments. The target is by
    default the last column. Other keywords are those of `tk.study` and `tk.read_table`.

    >>> your_data().study.target
    'rent'
    """
    return Workbench(data, options | {"target": target})
