"""Every model, as a scikit-learn estimator: `from regbench.models import CGCLR`.

Each is imported on first use, so that none waits for another's libraries.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # For editors and type checkers, which cannot ask the registry. `as` marks a name as public.
    from regbench.models.clusterwise.cgclr import CGCLR as CGCLR
    from regbench.models.clusterwise.dc.regressor import DCRegressor as DCRegressor
    from regbench.models.clusterwise.dense_moe import DenseMoE as DenseMoE
    from regbench.models.clusterwise.em_clr import EMCLR as EMCLR
    from regbench.models.clusterwise.em_mlr import EMMLR as EMMLR
    from regbench.models.clusterwise.ldt import LDT as LDT
    from regbench.models.clusterwise.mlr import MLR as MLR
    from regbench.models.clusterwise.pilot.regressor import PILOT as PILOT
    from regbench.models.clusterwise.sime import SIME as SIME
    from regbench.models.linear import Linear as Linear
    from regbench.models.linear import Mean as Mean
    from regbench.models.neural.dnn import DNN as DNN
    from regbench.models.neural.node_ga2m.regressor import NodeGA2M as NodeGA2M
    from regbench.models.neural.pretrained import TabICL as TabICL
    from regbench.models.neural.pretrained import TabPFN as TabPFN
    from regbench.models.neural.tabkit import RealMLP as RealMLP
    from regbench.models.neural.tabkit import TabM as TabM
    from regbench.models.probabilistic.anchor_moe.estimators import AnchorMoE as AnchorMoE
    from regbench.models.probabilistic.anchor_moe.estimators import (
        CrossFitAnchorMoE as CrossFitAnchorMoE,
    )
    from regbench.models.probabilistic.anchor_moe.stack import Stack as Stack
    from regbench.models.probabilistic.concrete_dropout import ConcreteDropout as ConcreteDropout
    from regbench.models.probabilistic.conformal import Conformal as Conformal
    from regbench.models.probabilistic.deep_ensemble import DeepEnsemble as DeepEnsemble
    from regbench.models.probabilistic.distforest import DistForest as DistForest
    from regbench.models.probabilistic.gamlss import GAMLSS as GAMLSS
    from regbench.models.probabilistic.gp import GaussianProcess as GaussianProcess
    from regbench.models.probabilistic.mc_dropout import MCDropout as MCDropout
    from regbench.models.probabilistic.ngboost import NGBoost as NGBoost
    from regbench.models.trees.cart import CART as CART
    from regbench.models.trees.catboost import CatBoost as CatBoost
    from regbench.models.trees.catboost_uncertainty import (
        CatBoostUncertainty as CatBoostUncertainty,
    )
    from regbench.models.trees.forest import RandomForest as RandomForest
    from regbench.models.trees.lightgbm import LightGBM as LightGBM
    from regbench.models.trees.quantile_forest import QuantileForest as QuantileForest
    from regbench.models.trees.xgboost import XGBoost as XGBoost
else:
    # Out of their sight, or they would accept any misspelt name.
    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return __dir__()
        if name[:1].isupper() and name in (specs := _specs_by_class()):
            return specs[name].load()
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(_specs_by_class())


def _specs_by_class() -> dict[str, Any]:
    from regbench.models.specs import registered

    return {spec.path.partition(":")[2]: spec for spec in registered().values()}
