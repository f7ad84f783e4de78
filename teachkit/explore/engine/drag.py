"""Controls that the learner can also move by touching the picture."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from teachkit.explore.engine.controls import Slider
from teachkit.explore.engine.panel import Panel, by_side
from teachkit.notices import one_of, suggest


class Drag:
    """Clicking or dragging in a panel moves a control to the stop nearest the pointer.

    The stops lie along the panel's `axis`, at the control's values. Or else `at` takes the values
    of `controls` and returns their place: a number on that axis, or a point (x, y). Of several
    controls, a press sets them all and dragging moves the last. `panel` is "left", "middle" or
    "right", by default the last there is.

    >>> height = Drag("height", panel="left", axis="y")
    >>> on_a_circle = Drag("angle", at=lambda angle: (np.cos(angle), np.sin(angle)))
    """

    def __init__(
        self,
        *controls: str,
        panel: str | None = None,
        axis: Literal["x", "y"] = "x",
        at: Callable[..., Any] | None = None,
    ) -> None:
        if axis not in ("x", "y"):
            raise ValueError(f"axis must be 'x' or 'y', not {axis!r}.")
        if not controls or (len(controls) > 1 and at is None):
            raise ValueError("Name one control, or several and a function at= that places them.")
        self.controls, self.panel, self.axis, self.at = controls, panel, axis, at

    def table(self, panels: Sequence[Panel], controls: Mapping[str, Slider]) -> dict[str, Any]:
        """For the view: each combination of stops, and its place as fractions of the axes."""
        sides = by_side(panels)
        panel = panels[-1] if self.panel is None else sides[one_of(self.panel, sides, "panel")]
        for name in self.controls:
            if name not in controls:
                raise ValueError(f"There is no control {name!r} to drag. {suggest(name, controls)}")
        values = [controls[name].values for name in self.controls]
        at = [self.at(*v) if self.at else v[0] for v in itertools.product(*values)]
        try:
            points = np.array(at, dtype=float).reshape(len(at), -1)
            places = panel.fractions(np.broadcast_to(points, (len(at), 2)))
        except (TypeError, ValueError):
            raise ValueError(
                f"The stops of {self.controls[0]!r} are not places in the panel. Use "
                "Drag(..., at=function), with a function from a value to a number or to (x, y)."
            ) from None
        return {
            "panel": panels.index(panel),
            "controls": [list(controls).index(name) for name in self.controls],
            "along": "xy" if points.shape[1] == 2 else self.axis,
            "stops": list(itertools.product(*(range(len(each)) for each in values))),
            "places": places.round(4).tolist(),
        }
