"""Every public explorer is found and held to the same rules."""

import inspect
import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.lines import Line2D

import teachkit as tk
from teachkit.explore import Explorer, Slider

NAMES = [name for name in tk.explore.__all__ if name.islower() and name != "your_data"]


@pytest.fixture(scope="module", params=NAMES)
def explorer(request):
    function = getattr(tk.explore, request.param)
    if "bankruptcy" in inspect.getsource(inspect.getmodule(function)):
        request.getfixturevalue("data_file")("5year.arff")
    return function()


@pytest.mark.filterwarnings("error")
def test_every_corner_draws(explorer):
    ends = [(0, len(control.values) - 1) for control in explorer.controls.values()]
    for position in itertools.product(*ends):
        frame = explorer.frame(position)
        assert 20 < len(frame["caption"]) <= 200, "a longer caption would not fit its two lines"
        assert not {"nan", "inf"} & set(frame["caption"].replace(".", " ").split())
        assert any("<path" in layer or "<image" in layer for layer in frame["layers"])
        assert sum(map(len, frame["layers"])) < 150_000


def test_every_control_changes_the_picture_and_frames_are_pure(explorer):
    def drawn(position):
        return explorer.frame(position)["layers"]

    first = drawn(explorer.start)
    for c, control in enumerate(explorer.controls.values()):
        ends = (0, len(control.values) - 1)
        moved = [[*explorer.start[:c], end, *explorer.start[c + 1 :]] for end in ends]
        assert any(drawn(position) != first for position in moved), control.label
    assert drawn(explorer.start) == first
    assert plt.get_fignums() == []


def test_a_control_is_marked_where_it_is_dragged(explorer):
    for drag in explorer.setup()["drags"]:
        axes = ["xy".index(axis) for axis in drag["along"]]
        for s in (len(drag["stops"]) // 4, len(drag["stops"]) * 3 // 4):
            position = list(explorer.start)
            for c, i in zip(drag["controls"], drag["stops"][s], strict=True):
                position[c] = i
            with explorer._drawn(position):
                ax = explorer.panels[drag["panel"]].ax
                paths = [path.vertices for each in ax.collections for path in each.get_paths()]
                shapes = [xy[np.isfinite(xy).all(1)] for xy in map(Line2D.get_xydata, ax.lines)]
                marks = [xy for xy in shapes + paths if len(xy) < 3]
                pixels = ax.transData.transform(np.vstack(marks))
            misses = np.abs(pixels - ax.transAxes.transform(drag["places"][s]))[:, axes]
            assert misses.max(axis=1).min() < 8


def test_no_label_is_clipped(explorer):
    for panel in explorer.panels:
        box = panel.figure.get_tightbbox(FigureCanvasAgg(panel.figure).get_renderer())
        assert (box.min > -0.01).all() and (box.max < panel.figure.get_size_inches() + 0.01).all()


def test_outside_a_kernel_there_is_a_still_and_a_description(explorer):
    data, _ = explorer._repr_mimebundle_()
    assert set(data) == {"image/png", "text/plain"}
    assert data["image/png"].startswith(b"\x89PNG")
    assert len(explorer.about) > 40


def test_a_frame_may_not_move_the_axes():
    explorer = Explorer(lambda ax, a: ax.set_xlim(0, a), [repr], {"a": Slider("a", [2, 3])}, "")
    with pytest.raises(ValueError, match="hold still"):
        explorer.frame([0])


def test_at_names_its_mistakes():
    explorer = tk.explore.regularization()
    with pytest.raises(ValueError, match="Did you mean 'lam'"):
        explorer.at(lamb=1)
    with pytest.raises(ValueError, match="no stop at 16"):
        explorer.at(degree=16)
