"""What a study fits: which model and values, and whether ranks or trees do better."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.pipeline import Pipeline, make_pipeline

from teachkit import metrics
from teachkit.models.lasso import Lasso
from teachkit.models.logistic import Logistic
from teachkit.models.ridge import Ridge
from teachkit.notices import number
from teachkit.selection.cross_validation import kfold
from teachkit.selection.parts import Parts
from teachkit.selection.sweep import sweep
from teachkit.tables.checks import Plan
from teachkit.tables.kinds import as_floats, has_far_outliers, kind_of
from teachkit.tables.study.preprocessing import CATEGORIES, Preprocessor
from teachkit.tables.words import listed

MODELS = {"ridge": "a ridge penalty", "lasso": "a lasso penalty", "trees": "boosted trees"}
FEW = 4_000  # development rows, below which one validation set is too noisy to choose by
MADE_CELLS = 12_000_000  # rows times the columns made from labels, about 100 MB
TREE_ROWS = 20_000  # for the comparison with trees, to be shared among many classes


def lambdas(low: Any, high: Any, steps: int = 4) -> list[float]:
    """Round values from low to high, with this many steps to each power of ten."""
    low, high = pd.to_numeric([low, high], errors="coerce")
    if not 1e-30 <= low < high <= 1e30:
        raise ValueError("lam needs two numbers above 0, the smaller first, as in 1e-8; 1e6.")
    n = 1 + round(steps * np.log10(high / low))
    return [float(f"{lam:.3g}") for lam in np.geomspace(low, high, n)]


class Search:
    """Compares models by five folds if rows are few, or else on the validation set."""

    def __init__(self, plan: Plan, metric: Any, log: bool, seed: int) -> None:
        self.plan, self.parts, self.log, self.seed = plan, plan.parts, log, seed
        self.metric = self.settled(metric)
        self.few = len(plan.parts.train) + len(plan.parts.validation) < FEW
        if log:
            if plan.classifies or (plan.table[plan.target] <= 0).any():
                raise ValueError(f"log=True needs amounts above 0, and {plan.target!r} has others.")
            seen = plan.parts.train, plan.parts.validation
            logs = (replace(part, y=np.log(part.y.astype(float))) for part in seen)
            self.parts = Parts(*logs, kind=plan.parts.kind)

    def settled(self, metric: Any) -> Any:
        """The metric, with the rarer class as the positive one if the labels do not say which."""
        if self.plan.classifies and metric in ("f1", "average_precision"):
            found, y = getattr(metrics, metric), self.parts.train.y
            try:
                found.baseline(y, y)
            except ValueError:
                return found.for_class(pd.Series(y).value_counts().index.tolist()[-1])
        return metric

    def choose(self, model: Any, degree: int, grid: dict[str, Any]) -> Any:
        """The curve. Where there are far outliers, validation says whether ranks do better."""
        plan, X = self.plan, self.parts.train.X.drop(columns=self.plan.leave_out)
        numbers = [name for name in X if kind_of(X[name]) == "number"]
        last, usual = self._estimator(model)
        model = make_pipeline(self._preprocessor(X, len(numbers), degree), last)
        curve = self._curve(model, self.parts, self.metric, grid or usual)
        if heavy := [name for name in numbers if has_far_outliers(as_floats(X[name]).to_numpy())]:
            model = clone(model).set_params(preprocessor__ranks=True)
            ranked = self._curve(model, self.parts, self.metric, grid or usual)
            gain = curve.validation[curve.best_index] - ranked.validation[ranked.best_index]
            fate = "Ranks do no better"
            if gain < 0 if metrics.find(self.metric, model).higher_is_better else gain > 0:
                curve, fate = ranked, "Ranks do better on validation, and replace them"
            plan.note("outliers", f"some values lie far out in {listed(heavy)}. {fate}.", *heavy)
        if self.log:
            score = self._scores(self.final(curve), plan.parts, self.metric).mean()
            plan.note(
                "logarithm",
                f"the scores below are for the logarithm of {plan.target!r}. Predictions and the "
                f"test score are in its own units, in which validation gives {number(score)}.",
            )
        return curve

    def final(self, curve: Any) -> Pipeline:
        """The chosen pipeline, unfitted. It predicts in the target's own units."""
        prepare, last = clone(curve.best_model)
        if self.log:
            last = TransformedTargetRegressor(last, func=np.log, inverse_func=np.exp)
        return make_pipeline(prepare, last)

    def compare_with_trees(self, model: Pipeline) -> str:
        """Whether boosted trees beat this model by 5%, and by two standard errors."""
        y, metric = self.parts.train.y, metrics.find(None, model)
        most = TREE_ROWS // (k if self.plan.classifies and (k := len(set(y))) > 2 else 1)
        ours = self._scores(model, self.parts, metric)
        trees = make_pipeline(model[0], self._estimator("trees")[0])
        gain = ours - (theirs := self._scores(trees, self.parts, metric, most))
        clear = gain.mean() > max(0.05 * ours.mean(), 2 * gain.std() / np.sqrt(len(gain) - 1 or 1))
        return (
            f"Boosted trees do {'' if clear else 'not do '}clearly better: validation "
            f"{metric.label} {number(theirs.mean())} against {number(ours.mean())}"
            + f", from {most:,} training rows" * (len(y) > max(most, FEW))
            + (". To use them, pass model='trees'." if clear else ".")
        )

    def _curve(self, model: Pipeline, parts: Parts, metric: Any, grid: dict[str, Any]) -> Any:
        grid = grid or {"preprocessor__ranks": [model[0].ranks]}  # one value: the model as it is
        if self.few:
            with suppress(ValueError):  # too few groups or rare rows. Other faults recur below.
                return kfold(model, parts, 5, metric, seed=self.seed, **grid)
        return sweep(model, parts, metric, **grid)

    def _scores(self, model: Pipeline, parts: Parts, metric: Any, most: int = 0) -> np.ndarray:
        """A score on each fold, or on fifths of the validation set after fitting `most` rows."""
        if self.few:
            curve = self._curve(model, parts, metric, {})
            return np.ravel(getattr(curve, "fold_errors", curve.validation))
        train, held = parts.train.take(np.arange(len(parts.train))[-most:]), parts.validation
        if not hasattr(model[-1], "n_features_in_"):
            model = clone(model).fit(train.X, train.y)
        fifths = np.array_split(np.arange(len(held)), 5)
        return np.array([held.take(rows).score(model, metric) for rows in fifths])

    def _estimator(self, model: Any) -> tuple[Any, dict[str, Any]]:
        """The last step of the pipeline, and the values that it tries by default."""
        classifies, y, grid = self.plan.classifies, self.parts.train.y, dict[str, Any]()
        if model == "trees":
            kind = HistGradientBoostingClassifier if classifies else HistGradientBoostingRegressor
            model = kind(learning_rate=0.2, max_iter=50, max_depth=4, early_stopping=False)
            grid["max_depth"] = [1, 2, 3, 4, 6, 9]
        elif model == "ridge":
            model = Logistic(penalty="l2") if classifies else Ridge()
        elif model == "lasso":
            model = Logistic(penalty="l1") if classifies else Lasso()
        if type(model) is Ridge:
            grid["lam"] = lambdas(1e-5, 1000)
        elif type(model) is Lasso:  # its lambda is in the units of the target
            unit = 10 ** np.round(np.log10(y.astype(float).std() or 1))
            grid["lam"] = lambdas(1e-5 * unit, 10 * unit)
        elif type(model) is Logistic:  # many rows flatten the valley, and many classes are costly
            grid["lam"] = lambdas(1e-5, 100, 1 if len(y) > 30_000 and len(set(y)) > 2 else 4)
        # A model left to chance would give another score when the study's program is run.
        unset = [key for key, value in model.get_params().items() if value is None]
        seeds = {key: self.seed for key in unset if key.endswith("random_state")}
        return clone(model).set_params(**seeds), grid

    def _preprocessor(self, X: pd.DataFrame, numbers: int, degree: int) -> Preprocessor:
        """The first step of the pipeline, kept narrow enough for memory to stay low."""
        room = np.clip(MADE_CELLS // len(X), 100, 1000)
        widest = int(2 * room**0.5)
        if degree not in (1, 2) or (degree == 2 and numbers > widest):
            raise ValueError(f"degree must be 1, or 2 for up to {widest} number columns.")
        sizes = {name: X[name].nunique(dropna=False) for name in X if kind_of(X[name]) == "text"}
        fit = [k for k in range(CATEGORIES + 1) if np.minimum([*sizes.values()], k).sum() <= room]
        most = max(2, *fit)
        if crowded := [name for name in sizes if sizes[name] > most]:
            message = f"in {listed(crowded)}, at most {most - 1} labels are told from the rest."
            self.plan.note("many labels", message, *crowded)
        return Preprocessor(self.plan.leave_out, categories=most, degree=degree)
