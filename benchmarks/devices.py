"""Compares a GPU with one CPU core, on the first fold of each model that has a GPU path.

Times are of the fit alone, by the clock. The scores should agree as well as two seeds do.
"""

import sys
from argparse import ArgumentParser
from tempfile import TemporaryDirectory

from pandas import Series

import regbench
from regbench.models.registry import registered
from regbench.runner.devices import check_device


def first_fold(dataset: str, model: str, budget: str, device: str) -> Series:
    with TemporaryDirectory() as results:
        options = {"budget": budget, "device": device, "results": results, "quiet": True}
        return regbench.run(dataset, model, folds=1, **options).iloc[0]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help="by default all that have a GPU path")
    parser.add_argument("--dataset", default="electrical")
    parser.add_argument("--budget", default="lean", choices=("lean", "paper"))
    parser.add_argument("--device", default="cuda", help="`cpu` shows the timing's own noise")
    options = parser.parse_args()
    check_device(options.device)

    print(f"{'':20}{'seconds':>18}{'':10}{'RMSE':>22}")
    print(f"{'':20}{'cpu':>9}{options.device:>9}{'speed-up':>10}{'cpu':>11}{options.device:>11}")
    for model in options.models or [name for name, spec in registered().items() if spec.gpu]:
        cpu, gpu = (
            first_fold(options.dataset, model, options.budget, device)
            for device in ("cpu", options.device)
        )
        gain = cpu.fit_seconds / gpu.fit_seconds
        times = f"{cpu.fit_seconds:9.1f}{gpu.fit_seconds:9.1f}{gain:10.1f}"
        print(f"{model:20}{times}{cpu.rmse:11.4g}{gpu.rmse:11.4g}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (regbench.UsageError, regbench.FoldsFailed) as error:
        sys.exit(str(error))
