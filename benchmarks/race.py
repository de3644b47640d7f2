"""A race against the paper's full grid, on the same folds.

    python benchmarks/race.py concrete [--model dnn dc] [--folds 5] [--results DIR] [--shipped]

Both go through `regbench run`, so with `--results` an interrupted run resumes. The full grids take
hours. `--shipped` reads them from the reference results instead, where they are there: their times
are then of another run, and their scores agree to the last bit only on the same kind of processor.
"""

from argparse import ArgumentParser
from tempfile import TemporaryDirectory

import regbench

MODELS = ["xgboost", "catboost", "dc", "dnn", "sime"]


def compare(options, results):
    asked = {"protocol": "nested-cv", "budget": "paper", "folds": options.folds, "quiet": True}
    asked |= {"results": results, "jobs": options.jobs}
    print("model     grid RMSE  race RMSE  difference  same score  grid s  race s  speed-up")
    totals = [0.0, 0.0]
    for model in options.model:
        grid = regbench.run(options.dataset, model, reuse_reference=options.shipped, **asked)
        race = regbench.run(options.dataset, model, search="race", **asked)
        assert set(grid.search) == {"grid"}, "a race has answered for the grid"
        same = (grid.rmse.to_numpy() == race.rmse.to_numpy()).sum()
        seconds = grid.cpu_seconds.sum(), race.cpu_seconds.sum()
        totals = [total + each for total, each in zip(totals, seconds, strict=True)]
        print(
            f"{model:9} {grid.rmse.mean():9.5g} {race.rmse.mean():10.5g}"
            f" {race.rmse.mean() / grid.rmse.mean() - 1:+11.2%} {same:5} of {len(grid):2}"
            f" {seconds[0]:7.0f} {seconds[1]:7.0f} {seconds[0] / seconds[1]:9.1f}",
            flush=True,
        )
    print(f"In all, the races took {totals[1] / totals[0]:.1%} of the grids' CPU time.")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--model", nargs="+", default=MODELS)
    parser.add_argument("--folds", type=int, default=20)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--results")
    parser.add_argument("--shipped", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        compare(options, options.results or folder)


if __name__ == "__main__":
    main()
