"""What a study hands back, and the short program that repeats it."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from teachkit.notices import count
from teachkit.selection.audit.report import audit
from teachkit.selection.diagnose import diagnose
from teachkit.tables.study.choosing import MODELS, Search

PROGRAM = """{}
prepare = {}
model = make_pipeline(prepare, {})
model.fit(parts.development.X, parts.development.y)
parts.test.score(model{})"""


class Study:
    """What `study` found and chose. The test set stays sealed until `test_score` is called."""

    def __init__(self, search: Search, curve: Any, model: Any) -> None:
        plan, self.search, self.curve = search.plan, search, curve
        self.target, self.findings, self.parts = plan.target, plan.findings, plan.parts
        self.task = "classification" if plan.classifies else "regression"
        self.features = [name for name in self.parts.train.X if name not in plan.leave_out]
        self._with = MODELS[model] if isinstance(model, str) else type(model).__name__

    @cached_property
    def audit(self) -> Any:
        """Whether the curve looks like that of a healthy pipeline."""
        return audit(self.curve)

    @cached_property
    def diagnosis(self) -> Any:
        """Bias or variance at the best value, and what to try next."""
        return diagnose(self.curve.best_model, self.search.parts)

    @cached_property
    def trees(self) -> str:
        """Whether boosted trees do clearly better on validation. Empty, if they are the model."""
        own = self._with == MODELS["trees"]
        return "" if own else self.search.compare_with_trees(self.curve.best_model)

    @cached_property
    def model(self) -> Pipeline:
        """The chosen pipeline, refitted on the training and validation rows."""
        return self.search.final(self.curve).fit(self.parts.development.X, self.parts.development.y)

    @property
    def coefficients(self) -> pd.Series | pd.DataFrame:
        """By standardized feature, largest first. With over two classes, a column for each."""
        last = self.model[-1].regressor_ if self.search.log else self.model[-1]
        coef = np.atleast_2d(last.coef_).T
        columns = last.classes_ if coef.shape[1] > 1 else ["coefficient"]
        table = pd.DataFrame(coef, self.model[0].get_feature_names_out(), columns)
        return table.iloc[np.argsort(-abs(coef).max(axis=1), kind="stable")].squeeze(axis=1)

    def test_score(self, metric: Any = None) -> Any:
        """The one look: `model` on the test set, with its interval and the constant model's."""
        return self.parts.test.score(self.model, self.search.settled(metric or self.search.metric))

    @property
    def code(self) -> str:
        """A short program that ends in the same test score."""
        model, metric = self.search.final(self.curve), self.search.metric
        prepare, last = (re.sub(r"\n\s*", " ", step.__repr__(N_CHAR_MAX=10**6)) for step in model)
        last = re.sub(r"<ufunc '(\w+)'>", r"np.\1", last)
        named = "" if metric is None else f", {metric!r}" if isinstance(metric, str) else ", metric"
        if (positive := getattr(metric, "positive", None)) is not None:
            named = f", tk.metrics.{metric.name}.for_class({positive!r})"
        body = PROGRAM.format("\n".join(self.search.plan.lines), prepare, last, named)
        ours = [n for n in ("Preprocessor", "apartments", "split_with_copies") if f"{n}(" in body]
        imports = {f"teachkit.tables import {', '.join(ours)}"}
        imports.add("sklearn.pipeline import make_pipeline")
        for step in model.get_params().values():
            if isinstance(step, BaseEstimator) and step is not model[0]:
                home = re.sub(r"(?<=^teachkit)\..*|\._.*", "", type(step).__module__)
                imports.add(f"{home} import {type(step).__name__}")
        head = "import numpy as np\n" * ("np." in body) + "import teachkit as tk\n"
        return head + "".join(f"from {line}\n" for line in sorted(imports)) + "\n" + body

    @property
    def summary(self) -> str:
        """The task, the split, the findings and the choice."""
        plan, parts, curve = self.search.plan, self.parts, repr(self.curve).splitlines()
        sizes = f"{len(parts.train):,} training, {len(parts.validation):,} validation"
        if hasattr(self.curve, "fold_errors"):
            sizes = f"{len(parts.development):,} rows for cross-validation,"
        heading = (
            f"Predicting {self.target!r} from {count(len(self.features), 'column')}, with "
            f"{self._with}\nTask: {self.task} ({plan.reason})\n"
            f"Split {plan.dealt}: {sizes} and {len(parts.test):,} test rows"
        )
        curve = curve if len(self.curve.values) > 1 else [curve[1].replace(" there", "")]
        return "\n".join([heading, *map(str, self.findings), *curve])

    def __repr__(self) -> str:
        return f"{self.summary}\n{self.trees}".strip()
