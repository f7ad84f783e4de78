"""Lesson 11: dropout and weight decay on a network that is too large."""

from matplotlib.axes import Axes

from teachkit import plots
from teachkit.explore import Explorer, Slider, charts, moons
from teachkit.plots.training import epoch_axis

HIDDEN, ROWS = (48, 48), 100


def dropout(seed: int = 9) -> Explorer:
    """A large network's regions on the two moons, beside its log loss during training.

    >>> dropout().at(rate=0.5).caption()
    'Each step uses about 48 of the 96 units. ...'
    """

    def prepare(rate: float, lam: float) -> moons.Training:
        return moons.training(HIDDEN, ROWS, seed, "log_loss", rate, lam)

    def draw(left: Axes, right: Axes, rate: float, lam: float) -> str:
        run, units = prepare(rate, lam), sum(HIDDEN)
        moons.draw_training(left, right, run, moons.sample(ROWS, seed))
        used = f"about {units * (1 - rate):.0f} of the" if rate else "all"
        return (
            f"Each step uses {used} {units} units. Final log loss: training {run.train[-1]:.2f}, "
            f"validation {run.validation[-1]:.2f}. The noise floor is {floor:.2f}."
        )

    def loss_panel(ax: Axes) -> None:
        ax.axhline(floor, **plots.REFERENCE)
        epoch_axis(ax, moons.EPOCHS)
        ax.set(ylim=(0, 1.2), xlabel="epoch", ylabel="log loss", title="Loss during training")
        plots.legend(ax, charts.BOTH | charts.FLOOR)

    floor = moons.floor(moons.validation(seed), "log_loss")
    controls = {
        "rate": Slider("dropout rate", [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95]),
        "lam": Slider("λ", [0, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1]),
    }
    about = (
        "Left: two classes of points, and the regions of a large network trained with dropout "
        "and weight decay. Right: its training and validation log loss as training goes on."
    )
    return Explorer(draw, [moons.plane_panel, loss_panel], controls, about, prepare)
