"""Lesson 10: a decision tree, one level at a time."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from sklearn.tree import DecisionTreeClassifier

import teachkit as tk
from teachkit import plots
from teachkit.explore import Explorer, Slider, charts, moons
from teachkit.plots import regions

DEPTHS = np.arange(1, 15)
EDGE: plots.Style = {"color": "#333333", "linewidth": 0.7}
Box = tuple[np.ndarray, np.ndarray]  # the lower left and the upper right corner
PLANE: Box = np.array([-9.0, -9.0]), np.array([9.0, 9.0])


def tree_depth(seed: int = 1) -> Explorer:
    """A tree's boxes on the two moons, beside its error rates against depth.

    >>> tree_depth().at(depth=1).caption()
    '2 leaves. ...'
    """

    def draw(left: Axes, right: Axes, depth: int, leaf: int, n: int) -> str:
        curve = errors(leaf, n, seed)
        boxes = list(leaves(curve.models[depth - 1].tree_))
        draw_boxes(left, boxes)
        moons.draw_rows(left, moons.sample(n, seed))
        charts.draw_errors(right, curve, depth)
        return (
            f"{len(boxes)} leaves. Error rate: training {curve.train[depth - 1]:.1%}, "
            f"validation {curve.validation[depth - 1]:.1%}. The best depth is {curve.best}, "
            f"with {curve.validation.min():.1%}."
        )

    def error_panel(ax: Axes) -> None:
        moons.error_rate_axis(ax, seed, top=0.3)
        ax.set(xlim=(0.5, DEPTHS[-1] + 0.5), xticks=DEPTHS[1::2], title="Error against depth")
        plots.complexity_axis(ax, "max_depth")
        plots.legend(ax, charts.entries("depth") | charts.FLOOR)

    controls = {
        "depth": Slider("depth", DEPTHS, start=12, play=True),
        "leaf": Slider("fewest rows in a leaf", [1, 2, 3, 5, 10, 20]),
        "n": Slider("training rows", [50, 100, 200, 300], start=300),
    }
    about = (
        "Left: two classes of points, and the boxes into which a decision tree cuts the plane. "
        "Right: the tree's training and validation error rate against its depth."
    )
    return Explorer(draw, [box_panel, error_panel], controls, about, drag="depth")


@lru_cache(64)
def errors(leaf: int, n: int, seed: int) -> tk.Curve:
    tree = DecisionTreeClassifier(min_samples_leaf=leaf, random_state=0)
    return tk.sweep(tree, tk.Parts(moons.sample(n, seed), moons.validation(seed)), max_depth=DEPTHS)


def leaves(tree: Any, node: int = 0, box: Box = PLANE) -> Iterator[tuple[Box, int]]:
    """The box of each leaf, with its commonest class."""
    if tree.children_left[node] < 0:
        yield box, tree.value[node].argmax()
        return
    (low, high), asked, cut = box, np.arange(2) == tree.feature[node], tree.threshold[node]
    yield from leaves(tree, tree.children_left[node], (low, np.where(asked, cut, high)))
    yield from leaves(tree, tree.children_right[node], (np.where(asked, cut, low), high))


def draw_boxes(ax: Axes, boxes: list[tuple[Box, int]]) -> None:
    """One patch for each class, since a patch for each box would be slow."""
    look: plots.Style = {"edgecolor": EDGE["color"], "linewidth": EDGE["linewidth"], "zorder": 1}
    for label, tint in enumerate(regions.TINTS):
        corners = [
            [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
            for ((x0, y0), (x1, y1)), majority in boxes
            if majority == label
        ]
        if corners:
            path = Path.make_compound_path_from_polys(np.array(corners))
            ax.add_artist(PathPatch(path, facecolor=tint, **look))


def box_panel(ax: Axes) -> None:
    regions.plane(ax, moons.GRID)
    ax.set_title("Training rows and leaves")
    first, second, _ = regions.legend_entries().items()
    plots.legend(ax, dict([first, second]) | {"edge of a leaf": EDGE})
