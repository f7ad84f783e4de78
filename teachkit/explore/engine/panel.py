"""One panel of an explorer: a background that is drawn once, and a layer for each frame."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.transforms import IdentityTransform, Transform

from teachkit.plots.style import new_axes

WIDTH, HEIGHT = 4.8, 3.9  # inches
AXES = (0.165, 0.265, 0.8, 0.655)  # leaves room for a title, and two rows of legend
STILL_DPI = 100
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
LOOK: Any = {"font.size": 11, "axes.titlesize": 12, "legend.fontsize": 10, "svg.fonttype": "path"}
# Text stays text, since outlines are slow. With one salt, a frame's ids are the same every time.
LAYER: Any = {"svg.fonttype": "none", "svg.hashsalt": "teachkit"}
GEOMETRY = re.compile(r' [dxy]="[^"]*"')
NEEDLESS = re.compile(r"(?<=\.\d)\d+| \n")  # line breaks, and what is under a tenth of a point


class UnitSquare(Rectangle):
    """The axes' background. Every artist is clipped to it, and asks anew where it lies."""

    def get_patch_transform(self) -> Transform:
        return IdentityTransform()


class FixedAxes(Axes):
    """Axes that stop measuring what is added to them once their limits are fixed."""

    def add_line(self, line: Any) -> Any:
        return super().add_line(line) if self._scaling() else self.add_artist(line)

    def add_patch(self, p: Any) -> Any:
        return super().add_patch(p) if self._scaling() else self.add_artist(p)

    def _gen_axes_patch(self) -> Rectangle:
        return UnitSquare((0, 0), 1, 1)

    def _scaling(self) -> bool:
        return self.get_autoscalex_on() or self.get_autoscaley_on()


class Panel:
    """Owns a figure that pyplot does not know of, so it is never shown twice or left behind."""

    def __init__(self, background: Callable[[Axes], object]) -> None:
        self.draw_background = background
        with matplotlib.rc_context(LOOK):
            self.figure = Figure((WIDTH, HEIGHT), dpi=72, facecolor="white")
            self.figure.set_layout_engine("none")
            self.ax = new_axes(self.figure.add_axes(AXES, axes_class=FixedAxes))
            background(self.ax)
            self.ax.apply_aspect()
            self._scales = self._scales_now()
            self.ax.set_autoscale_on(False)
            self._fixed = set(self.ax.get_children())
        self.background = self.svg()

    def svg(self) -> str:
        """The whole panel, as it is now."""
        svg = io.StringIO()
        with matplotlib.rc_context(LOOK):
            self.figure.savefig(svg, format="svg", bbox_inches=self.figure.bbox_inches)
        return svg.getvalue()

    def margins(self) -> list[float]:
        """The room above, right of, below and left of the axes, as fractions of the panel."""
        left, bottom, right, top = self.ax.get_position().extents
        return [1 - top, 1 - right, bottom, left]

    def fractions(self, points: np.ndarray) -> np.ndarray:
        """Where points lie in the axes, from 0 to 1. Those off the scale are put at its edge."""
        places = (self.ax.transData - self.ax.transAxes).transform(points)
        return np.nan_to_num(places, nan=1).clip(0, 1)

    @contextmanager
    def borrowed(self) -> Iterator[Axes]:
        """Lend the axes for one frame, then remove what was drawn on them."""
        self.ax.set_prop_cycle(None)
        try:
            yield self.ax
            if self._scales_now() != self._scales:
                raise ValueError(
                    "A frame changed the limits, labels or title of its axes. They must hold "
                    "still while a slider moves: set them in the panel's function."
                )
        finally:
            for artist in self._added():
                artist.remove()
            self.ax.containers.clear()

    def layer(self) -> str:
        """What the current frame added, as an SVG that lies over the background."""
        svg = io.StringIO()
        with _settings(LAYER):
            renderer = RendererSVG(WIDTH * 72, HEIGHT * 72, svg, metadata=NO_METADATA)
            for artist in sorted(self._added(), key=Artist.get_zorder):
                artist.draw(renderer)
            renderer.finalize()
        text = svg.getvalue()
        return GEOMETRY.sub(lambda found: NEEDLESS.sub("", found[0]), text[text.index("<svg") :])

    def _added(self) -> list[Artist]:
        return [artist for artist in self.ax.get_children() if artist not in self._fixed]

    def _scales_now(self) -> tuple[Any, ...]:
        ax = self.ax
        return ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel(), ax.get_title()


@contextmanager
def _settings(changes: Any) -> Iterator[None]:
    """Like `matplotlib.rc_context`, which copies every setting and so takes a tenth of a frame."""
    usual: Any = {key: matplotlib.rcParams[key] for key in changes}
    matplotlib.rcParams.update(changes)
    try:
        yield
    finally:
        matplotlib.rcParams.update(usual)


def by_side(panels: Sequence[Panel]) -> dict[str, Panel]:
    """The panels by the names that `cover` and `Drag` take."""
    middle = {"middle": panels[len(panels) // 2]} if len(panels) % 2 else {}
    return {"left": panels[0], **middle, "right": panels[-1]}


def pixels(figure: Figure) -> np.ndarray:
    """The figure as rows of red, green and blue, for the still picture."""
    dpi, figure.dpi = figure.dpi, STILL_DPI
    try:
        with matplotlib.rc_context(LOOK):
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
        return np.array(canvas.buffer_rgba())[..., :3]
    finally:
        figure.dpi = dpi
