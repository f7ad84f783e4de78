"""Plotting a class's claimed errors against their errors on the hidden rows."""

import io
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from teachkit.exercises.details import ChallengeScore, ClaimVerdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class VerdictStyle(NamedTuple):
    label: str
    color: str
    marker: str


VERDICT_STYLES = {
    ClaimVerdict.HONEST: VerdictStyle("honest", "#009E73", "o"),
    ClaimVerdict.TRAINING_ERROR: VerdictStyle("the training error", "#0072B2", "s"),
    ClaimVerdict.LEAK: VerdictStyle("a leak, or the best of many", "#D55E00", "D"),
    ClaimVerdict.CAUTIOUS: VerdictStyle("too cautious", "#777777", "X"),
}


def render_claims_plot(scores_by_challenge: dict[str, list[ChallengeScore]]) -> bytes:
    """Return a PNG with a panel for each challenge."""
    from matplotlib.figure import Figure

    figure = Figure((8 * len(scores_by_challenge), 7.2), facecolor="white")
    figure.set_layout_engine("constrained", w_pad=0.2, h_pad=0.15)
    panels = figure.subplots(1, len(scores_by_challenge), squeeze=False)[0]
    for ax, (name, scores) in zip(panels, scores_by_challenge.items(), strict=True):
        draw_claims(ax, name, scores)
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=150)
    return png.getvalue()


def draw_claims(ax: "Axes", name: str, scores: list[ChallengeScore]) -> None:
    """Draw a point for each claim. An outlier is hollow, and clipped to the edge of the axes."""
    from teachkit import plots

    claims = [(score.claim, score.hidden_error) for score in scores if score.claim]
    plots.new_axes(ax).set_title(f"{name}: {len(claims)} claims", size=18)
    if not claims:
        return
    points = np.array([[claim.value, hidden_error] for claim, hidden_error in claims])
    limit = 1.15 * points[points <= 4 * np.median(points[:, 1])].max() or 1
    clipped, verdicts = np.minimum(points, limit), np.array([claim.verdict for claim, _ in claims])
    ax.plot([0, limit], [0, limit], **plots.REFERENCE, label="claim = hidden error")
    for verdict, (label, color, marker) in VERDICT_STYLES.items():
        if (mask := verdicts == verdict).any():
            x, y = clipped[mask].T
            faces = np.where((points[mask] <= limit).all(axis=1), color, "white")
            ax.scatter(
                x, y, 70, faces, marker=marker, edgecolors=color, alpha=0.75, label=label,
                clip_on=False, zorder=3,
            )  # fmt: skip
    for axis, (text, offset) in enumerate([("lowest claim", (24, 34)), ("best model", (34, -44))]):
        point, arrow = clipped[points[:, axis].argmin()], {"arrowstyle": "->", "shrinkB": 6}
        ax.annotate(text, point, offset, textcoords="offset points", arrowprops=arrow, size=15)
    metric = scores[0].metric
    ax.set(xlim=(0, limit), ylim=(0, limit))
    ax.set_xlabel(f"claimed {metric}", size=16)
    ax.set_ylabel(f"{metric} on the hidden rows", size=16)
    ax.tick_params(labelsize=14)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2, fontsize=14, frameon=False)
