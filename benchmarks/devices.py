"""Compares a GPU with one CPU core, for each model that has a GPU path.

Times are of the fit alone, by the clock. The scores should agree as well as two seeds do.
"""

import sys
from argparse import ArgumentParser
from functools import partial
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from sklearn.datasets import make_friedman1
from sklearn.metrics import root_mean_squared_error
from threadpoolctl import threadpool_limits

import regbench
from regbench.models.specs import registered
from regbench.runner.devices import check_device

ROWS = 2000
"""The most for which the Gaussian process is exact."""
WORK = {
    "epochs": 100,
    "passes": 20,
    "n_estimators": 300,
    "anchor_stages": 100,
    "iterations": 100,
    "max_iter": 3,
    "validation_fraction": 0.0,
}
"""Seconds of work, with no early stop to make it differ between the devices."""
OTHER_WORK = {
    "node-ga2m": {"epochs": 200, "anneal_steps": 50, "warmup_steps": 10},
    "stack": {"member_limit": 3},
}
WARM_UP_ROWS = 300


class Fit(NamedTuple):
    seconds: float
    rmse: float
    device: str
    """The one that was really used."""


def first_fold(dataset: str, budget: str, model: str, device: str) -> Fit:
    with TemporaryDirectory() as results:
        options = {"budget": budget, "device": device, "results": results, "quiet": True}
        fold = regbench.run(dataset, model, folds=1, **options).iloc[0]
    return Fit(fold.fit_seconds, fold.rmse, fold.device)


def generated_fit(model: str, device: str) -> Fit:
    X, y = make_friedman1(2 * ROWS, noise=1.0, random_state=0)
    spec = registered()[model]
    wanted = WORK | OTHER_WORK.get(model, {}) | {"device": device, "random_state": 0}
    estimator = spec.load()(**{name: wanted[name] for name in spec.setting_names if name in wanted})
    # Compiles, and loads the libraries: threads are limited only in those already loaded.
    estimator.fit(X[:WARM_UP_ROWS], y[:WARM_UP_ROWS])
    with threadpool_limits(1):
        start = perf_counter()
        estimator.fit(X[:ROWS], y[:ROWS])
        seconds = perf_counter() - start
    rmse = root_mean_squared_error(y[ROWS:], estimator.predict(X[ROWS:]))
    return Fit(seconds, rmse, getattr(estimator, "device_", device))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help="by default all that have a GPU path")
    parser.add_argument("--dataset", default="electrical", help="whose first fold is run")
    parser.add_argument("--budget", default="lean", choices=("lean", "paper"))
    parser.add_argument(
        "--generated", action="store_true", help="instead, one short fit on generated rows"
    )
    parser.add_argument("--device", default="cuda", help="`cpu` shows the timing's own noise")
    options = parser.parse_args()
    try:
        check_device(options.device)
    except regbench.UsageError as error:
        parser.error(str(error))
    with_gpu = [name for name, spec in registered().items() if spec.gpu and not spec.extra]
    if others := [name for name in options.models if name not in with_gpu]:
        parser.error(f"{others[0]} has no GPU path. Choose from: {', '.join(with_gpu)}.")
    fit = (
        generated_fit if options.generated else partial(first_fold, options.dataset, options.budget)
    )

    print(f"{'':20}{'seconds':>18}{'':10}{'RMSE':>22}")
    print(f"{'':20}{'cpu':>9}{options.device:>9}{'speed-up':>10}{'cpu':>11}{options.device:>11}")
    compared = 0
    for model in options.models or with_gpu:
        try:
            registered()[model].load()
        except ModuleNotFoundError as error:
            print(f"{model:20}skipped: {error.name} is not installed")
            continue
        cpu, gpu = fit(model, "cpu"), fit(model, options.device)
        line = f"{model:20}{cpu.seconds:9.2f}{gpu.seconds:9.2f}{cpu.seconds / gpu.seconds:10.1f}"
        line += f"{cpu.rmse:11.4g}{gpu.rmse:11.4g}"
        if not gpu.device.startswith(options.device):
            line += f"  (ran on {gpu.device})"
        print(line, flush=True)
        compared += 1
    if not compared:
        sys.exit("Every model was skipped, so nothing was checked. Install what they lack.")


if __name__ == "__main__":
    try:
        main()
    except (regbench.UsageError, regbench.FoldsFailed) as error:
        sys.exit(str(error))
