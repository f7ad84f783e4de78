"""Lesson 10: what more units and more layers do."""

from matplotlib.axes import Axes

from teachkit import plots
from teachkit.explore import Explorer, Slider, charts, moons
from teachkit.plots.training import epoch_axis


def network_size(seed: int = 9) -> Explorer:
    """A network's regions on the two moons, beside its error rates during training.

    >>> network_size().at(units=16, layers=1).caption()
    '65 parameters for 100 rows. ...'
    """

    def prepare(units: int, layers: int, n: int) -> moons.Training:
        return moons.training((units,) * layers, n, seed, "error_rate")

    def draw(left: Axes, right: Axes, units: int, layers: int, n: int) -> str:
        run = prepare(units, layers, n)
        moons.draw_training(left, right, run, moons.sample(n, seed))
        return (
            f"{run.parameters:,} parameters for {n} rows. Final error rate: training "
            f"{run.train[-1]:.1%}, validation {run.validation[-1]:.1%}. The noise floor is "
            f"{moons.floor(moons.validation(seed), 'error_rate'):.1%}."
        )

    def error_panel(ax: Axes) -> None:
        moons.error_rate_axis(ax, seed, top=0.6)
        epoch_axis(ax, moons.EPOCHS)
        ax.set(xlabel="epoch", title="Error during training")
        plots.legend(ax, charts.BOTH | charts.FLOOR)

    controls = {
        "units": Slider("units per layer", [1, 2, 4, 8, 16, 32], start=32),
        "layers": Slider("hidden layers", [1, 2, 3], start=3),
        "n": Slider("training rows", [30, 50, 100, 250], start=100),
    }
    about = (
        "Left: two classes of points, and the region that a neural network gives to each. "
        "Right: its training and validation error rate as training goes on."
    )
    return Explorer(draw, [moons.plane_panel, error_panel], controls, about, prepare)
