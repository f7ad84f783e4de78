"""An explorer: a picture that is a pure function of its controls."""

import copy
import io
import os
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any, Self

import matplotlib.image
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachkit.explore.engine.controls import Choice, Slider
from teachkit.explore.engine.cover import Cover
from teachkit.explore.engine.drag import Drag
from teachkit.explore.engine.panel import WIDTH, Panel, pixels
from teachkit.notices import one_of

Position = Sequence[Any]  # the index of each control's value


class Explorer:
    """Controls, panels, and a function that draws one frame. A notebook shows it live.

    Each of `panels` receives new axes, and draws what never changes: limits, labels, legend.
    `draw` receives every panel's axes and the controls' values by name. It adds what does change
    and returns a caption. It must give the same picture for the same values, in any order,
    because frames are drawn before the learner gets to them.

    `about` describes the picture for those who cannot see it. If a frame needs over 20 ms of
    arithmetic, put that in a cached function which `draw` calls, and pass it as `prepare`: it is
    then run beforehand on another thread, with the same values. It must not use matplotlib.
    If there are only a few dozen such calls, list them all as `meanwhile`, to be run while idle.

    `drag` names the control that is the last panel's x-axis, so that clicking or dragging there
    moves its slider. For any other place, give a `Drag`, or a list of them.

    >>> def panel(ax):
    ...     ax.set(xlim=(0, 1), ylim=(0, 3))
    >>> def draw(ax, slope):
    ...     ax.plot([0, 1], [0, slope])
    ...     return f"The slope is {slope}."
    >>> line = Explorer(draw, [panel], {"slope": Slider("slope", [1, 2, 3])}, about="A line.")
    >>> line.at(slope=3).caption()
    'The slope is 3.'
    """

    def __init__(
        self,
        draw: Callable[..., str],
        panels: Sequence[Callable[[Axes], object]],
        controls: dict[str, Slider],
        about: str,
        prepare: Callable[..., object] | None = None,
        drag: str | Drag | Sequence[str | Drag] = (),
        meanwhile: Sequence[Callable[[], object]] = (),
    ) -> None:
        self.draw, self.controls, self.about, self.prepare = draw, controls, about, prepare
        self.meanwhile = meanwhile
        self.panels = [Panel(background) for background in panels]
        self.start = [control.start for control in controls.values()]
        self._drags = [
            (Drag(each) if isinstance(each, str) else each).table(self.panels, controls)
            for each in ([drag] if isinstance(drag, str | Drag) else drag)
        ]
        self._cover: Cover | None = None

    def at(self, **values: Any) -> Self:
        """The same explorer, with its controls starting at these values."""
        moved, start = copy.copy(self), dict(zip(self.controls, self.start, strict=True))
        for name, value in values.items():
            start[name] = self.controls[one_of(name, self.controls, "control")].index(value)
        moved.start = list(start.values())
        return moved

    def cover(self, *parts: str) -> Self:
        """The same explorer, with its caption and these parts hidden until the learner predicts.

        A part is a panel, "left" or "right", or a curve by its label in the legend. All is shown
        once the learner picks an answer to the question in the cell above, or presses Show.
        """
        covered = copy.copy(self)
        covered._cover = Cover(self.panels, parts)
        return covered

    def values(self, position: Position) -> dict[str, Any]:
        """What the controls stand at, by name."""
        pairs = zip(self.controls.items(), position, strict=True)
        return {name: control.values[i] for (name, control), i in pairs}

    def frame(self, position: Position) -> dict[str, Any]:
        """What the live view shows at a position: an SVG layer for each panel, and the caption."""
        with self._drawn(position) as caption:
            for panel in self.panels:
                for artist in self._cover.hidden(panel) if self._cover else ():
                    artist.set_gid("covered")
            return {"layers": [panel.layer() for panel in self.panels], "caption": caption}

    def setup(self) -> dict[str, Any]:
        """All that the live view needs besides its frames, as plain data."""
        return {
            "about": self.about,
            "panels": [self._panel_setup(panel) for panel in self.panels],
            "controls": [
                {"name": name, "label": control.label, "labels": control.labels}
                | {"play": control.play, "buttons": isinstance(control, Choice)}
                for name, control in self.controls.items()
            ],
            "drags": self._drags,
            "cover": self._cover and self._cover.words,
            "start": self.start,
            "first": self.frame(self.start),
        }

    def caption(self) -> str:
        """The words under the picture, where the controls start."""
        with self._drawn(self.start) as caption:
            return caption

    def still(self) -> bytes:
        """The picture where the controls start, as a PNG, with their values and the caption."""
        with self._drawn(self.start) as caption:
            picture = np.hstack([self._pixels(panel) for panel in self.panels])
        caption = self._covered_caption() or caption
        strips = [self._strip(self._settings(), "#555555"), picture, self._strip(caption, "black")]
        png = io.BytesIO()
        matplotlib.image.imsave(png, np.vstack(strips), format="png")
        return png.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one web page that holds every frame. It needs no Python and no other file."""
        from teachkit.explore.engine import page

        page.save(self, path)

    def __repr__(self) -> str:
        return f"{self.about}\n{self._settings()}\n{self._covered_caption() or self.caption()}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live view, and a still picture for wherever no kernel runs."""
        from teachkit.explore.engine import live

        data = {"text/plain": repr(self), "image/png": self.still()}
        still = data, {"image/png": {"alt": self.about}}
        return live.show(live.explorer_widget(self), still) if live.in_kernel() else still

    @contextmanager
    def _drawn(self, position: Position) -> Iterator[str]:
        with ExitStack() as stack:
            axes = [stack.enter_context(panel.borrowed()) for panel in self.panels]
            yield self.draw(*axes, **self.values(position)) or ""

    def _panel_setup(self, panel: Panel) -> dict[str, Any]:
        setup = {"background": panel.background, "axes": panel.margins()}
        if self._cover and (panel in self._cover.whole or self._cover.hidden(panel)):
            with self._cover.on(panel):
                setup["covered"] = panel.svg()
        return setup

    def _pixels(self, panel: Panel) -> np.ndarray:
        with self._cover.on(panel) if self._cover else nullcontext():
            return pixels(panel.figure)

    def _covered_caption(self) -> str | None:
        return f"{self._cover.words} Run the notebook, predict, and see." if self._cover else None

    def _settings(self) -> str:
        pairs = zip(self.controls.values(), self.start, strict=True)
        return "    ".join(f"{control.label}: {control.labels[i]}" for control, i in pairs)

    def _strip(self, text: str, color: str) -> np.ndarray:
        lines = textwrap.wrap(text, 52 * len(self.panels))
        figure = Figure((WIDTH * len(self.panels), 0.15 + 0.2 * len(lines)), facecolor="white")
        figure.text(
            0.02, 0.5, "\n".join(lines), va="center", color=color, size=11, parse_math=False
        )
        return pixels(figure)
