"""Error against two hyperparameters, as a map."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from teachkit import metrics
from teachkit.notices import number
from teachkit.plots import style
from teachkit.selection.complexity import bare
from teachkit.selection.surface import Surface


def surface(result: Surface, ax: Axes | None = None) -> Axes:
    """Draw a cell for each pair of values, paler where validation is better, and star the best.

    >>> errors = np.array([[4, 2], [3, 5]])
    >>> surface(Surface({"lam": np.arange(2), "degree": np.arange(2)}, errors, errors)).get_xlabel()
    'λ'
    """
    ax, metric = style.new_axes(ax), metrics.find(result.metric)
    # A few wild errors would leave the valley one flat color, so the worst quarter share a color.
    errors = metric.as_error(result.validation)
    finite = errors[np.isfinite(errors)]
    worst = np.quantile(finite, 0.75 if len(finite) > 12 else 1) if len(finite) else 1
    cells = ax.imshow(
        metric.as_error(np.minimum(errors, worst)).T,
        cmap="Oranges_r" if metric.higher_is_better else "Oranges",
        origin="lower",
        aspect="auto",
    )
    beyond = "neither" if errors.max() <= worst else "min" if metric.higher_is_better else "max"
    label = style.literal(f"validation {metric.label}")
    ax.figure.colorbar(cells, ax=ax, label=label, extend=beyond)
    for axis, (name, values) in zip((ax.xaxis, ax.yaxis), result.values.items(), strict=True):
        labels = {float(i): style.literal(number(value)) for i, value in enumerate(values.tolist())}
        most = 7 if values.dtype == float else 15
        axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1))
        axis.set_major_formatter(FuncFormatter(lambda i, _, labels=labels: labels.get(i, "")))
        axis.set_label_text("λ" if bare(name) == "lam" else style.literal(name))
    ax.plot(*result.best_index, **style.BEST)
    best = ", ".join(f"{name} {number(value)}" for name, value in result.best.items())
    style.legend(ax, {style.literal(f"best: {best}"): style.BEST})
    return ax
