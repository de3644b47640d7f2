"""A fitted model's linear rules, with what a reader needs in order to trust them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.dataset import Dataset
from regbench.core.prediction import Prediction
from regbench.models.base import Rows, RuleRegressor
from regbench.models.clusterwise.refinements import ROWS_PER_COEFFICIENT
from regbench.models.linear import Linear
from regbench.scoring.scores import rmse


@dataclass(frozen=True, eq=False)
class Rule:
    """One linear rule, in original units."""

    number: int
    """The rule's row in the model's `coef_`."""
    slopes: Floats
    intercept: float
    rows: int
    """The training rows that it predicts, which `means` describes."""
    means: Floats
    test_rows: int
    test_rmse: float
    where: str
    """The conditions that lead to it, if the model can state them."""

    @property
    def thin(self) -> bool:
        """Whether the rule has too few rows for its coefficients."""
        return self.rows < ROWS_PER_COEFFICIENT * (int(np.count_nonzero(self.slopes)) + 1)


@dataclass(frozen=True, eq=False)
class Explanation:
    name: str
    """The model, with its pinned settings."""
    model: RuleRegressor
    dataset: Dataset
    train: Rows
    rules: Sequence[Rule]
    """The rules that any training or test row reaches."""
    rules_rmse: float
    """The RMSE of the rules on the test rows, where the next two are measured as well."""
    model_rmse: float
    """The model's RMSE. It differs from `rules_rmse` only if it does more than apply its rules."""
    line_rmse: float
    remarks: Sequence[str] = ()

    @classmethod
    def of(
        cls, name: str, model: RuleRegressor, dataset: Dataset, train: Rows, test: Rows
    ) -> "Explanation":
        fitted, held = model.assign(train.X), model.assign(test.X)
        by_rules = np.vecdot(test.X, model.coef_[held]) + model.intercept_[held]
        rules = []
        for number in np.union1d(fitted, held).tolist():
            members, errors = train.X[fitted == number], (by_rules - test.y)[held == number]
            rule = Rule(
                number,
                slopes=model.coef_[number],
                intercept=float(model.intercept_[number]),
                rows=len(members),
                means=_mean(members),
                test_rows=len(errors),
                test_rmse=float(np.sqrt(_mean(errors**2))),
                where=_conditions(model, number, dataset.features),
            )
            rules.append(rule)
        forecasts = by_rules, model.predict(test.X), Linear().fit(*train).predict(test.X)
        ours, whole, line = (rmse(Prediction(each), test.y) for each in forecasts)
        return cls(name, model, dataset, train, rules, ours, whole, line)

    @property
    def warnings(self) -> list[str]:
        found = []
        if thin := [str(rule.number) for rule in self.rules if rule.thin]:
            found.append(
                f"Too few rows for their coefficients (under {ROWS_PER_COEFFICIENT} each), so do "
                f"not read these rules: {', '.join(thin)}. Ask for fewer."
            )
        if len(self.rules) > 1 and self.rules_rmse >= self.line_rmse:
            found.append("These rules predict the held-out rows no better than a single line.")
        return found

    def records(self) -> Iterator[dict[str, object]]:
        """Yield a record for each rule, at full precision."""
        features = self.dataset.features
        for rule in self.rules:
            yield {
                "rule": rule.number,
                **{key: getattr(rule, key) for key in ("rows", "test_rows", "test_rmse", "thin")},
                **({"where": rule.where} if rule.where else {}),
                "intercept": rule.intercept,
                **{f"slope:{n}": v for n, v in zip(features, rule.slopes.tolist(), strict=True)},
                **{f"mean:{n}": v for n, v in zip(features, rule.means.tolist(), strict=True)},
            }


def _mean(values: Floats) -> Floats:
    """Return the mean over the rows, or NaN if there are none."""
    return np.asarray(values.mean(axis=0) if len(values) else np.full(values.shape[1:], np.nan))


def _conditions(model: RuleRegressor, number: int, features: Sequence[str]) -> str:
    path = model.conditions_[number] if hasattr(model, "conditions_") else ()
    return " and ".join(
        f"{features[step.feature]} {'<=' if step.at_most else '>'} {step.threshold:.6g}"
        for step in path
    )
