"""The names that built-in models have in print. Records and commands keep those that are typed."""

import re

from regbench.analysis.matrix import Entrant, ScoreRow

PROPER_NAMES = {
    "anchor-moe": "Anchor-MoE",
    "anchor-moe-crossfit": "Cross-fitted Anchor-MoE",
    "cart": "CART",
    "catboost": "CatBoost",
    "catboost-uncertainty": "CatBoost with uncertainty",
    "cgclr": "CG-CLR",
    "concrete-dropout": "Concrete Dropout",
    "conformal": "Conformal",
    "dc": "DC",
    "deep-ensemble": "Deep Ensembles",
    "dense-moe": "Dense MoE",
    "distforest": "DistForest",
    "dnn": "DNN",
    "em-clr": "EM-CLR",
    "em-mlr": "EM-MLR",
    "gamlss": "GAMLSS",
    "gp": "Gaussian process",
    "ldt": "LDT",
    "lightgbm": "LightGBM",
    "linear": "Linear",
    "mc-dropout": "MC dropout",
    "mean": "Mean",
    "mlr": "MLR",
    "ngboost": "NGBoost",
    "node-ga2m": "Node-GA²M",
    "pilot": "PILOT",
    "quantile-forest": "Quantile forest",
    "realmlp": "RealMLP",
    "rf": "Random forest",
    "sime": "S-IME",
    "stack": "Stack",
    "tabicl": "TabICL",
    "tabm": "TabM",
    "tabpfn": "TabPFN",
    "xgboost": "XGBoost",
}

# A model, perhaps a paper's row of it, then its settings, output, search or "(paper's recipe)".
_LABEL = re.compile(r"(?P<model>[a-z0-9-]+)(?:/(?P<row>[\w.-]+))?(?P<rest>(?:,| ?\().*)?")


def proper_name(row: Entrant | ScoreRow | str) -> str:
    """`CG-CLR (k=8), proxy` for `cgclr(k=8), proxy`. Any other label is returned as it is.

    Give the row where there is one: a user may well label a variant of their own model `linear`.
    """
    label = row if isinstance(row, str) else row.label
    parts = _LABEL.fullmatch(label)
    if parts is None or parts["model"] not in PROPER_NAMES:
        return label
    if not isinstance(row, str) and parts["model"] not in _models(row):
        return label
    name, rest = PROPER_NAMES[parts["model"]], parts["rest"] or ""
    if parts["row"]:
        name += f" ({parts['row']})"
    return f"{name} {rest}" if rest.startswith("(") else name + rest


def _models(row: Entrant | ScoreRow) -> set[str]:
    if isinstance(row, Entrant):
        return {cell.model for cell in row.cells.values()}
    return {score.cell.model for score in row.scores.values()}
