"""DC regression's sparse form against its dense one, on all the training rows of a first fold.

    python benchmarks/dc.py [plant bike] [--iterations 2000] [--rows N]

One thread, CPU time. The two forms take turns, so that both meet the same load. Each line has the
seconds so far and the RMSE on the validation rows. A profile of the sparse form follows.
"""

import cProfile
import pstats
import time
from argparse import ArgumentParser
from contextlib import nullcontext
from functools import partial
from itertools import islice

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from regbench.data.sources import find_source
from regbench.models.clusterwise.dc.admm import iterate
from regbench.models.clusterwise.dc.sparse import iterate_sparse
from regbench.models.scaling import Scaler
from regbench.protocols import find_protocol

FORMS = {"dense": partial(iterate, compiled=True), "sparse": iterate_sparse}
TURN = 100


def first_fold(dataset, rows):
    data = find_source(dataset).load()
    fold = find_protocol("nested-cv").folds(data)[0]
    train = np.random.default_rng(0).permutation(fold.train)[:rows]
    scaler = Scaler.of(data.X[train], data.y[train])

    def tensors(part):
        x, y = scaler.features(data.X[part]).T.copy(), scaler.target(data.y[part])
        return torch.tensor(x), torch.tensor(y)

    return tensors(train), tensors(fold.validation), scaler.y_std


def compare(dataset, options):
    (x, y), (x_val, y_val), unit = first_fold(dataset, options.rows)
    for form in FORMS.values():  # Compiles them.
        next(islice(form(x[:, :300].contiguous(), y[:300], 1.0, 0.01), 100, None))
    runs = {name: form(x, y, options.penalty, options.rho) for name, form in FORMS.items()}
    seconds, rmse = dict.fromkeys(runs, 0.0), {}
    profile = cProfile.Profile(time.process_time)

    print(f"{dataset}: {len(y):,} rows, {len(x)} features")
    print("iterations  dense s  sparse s  speed-up  dense RMSE  sparse RMSE  difference")
    for done in range(TURN, options.iterations + 1, TURN):
        for name, run in runs.items():
            start = time.process_time()
            with profile if name == "sparse" else nullcontext():
                planes = next(islice(run, TURN - 1, None))
            seconds[name] += time.process_time() - start
            rmse[name] = unit * float((planes.difference(x_val) - y_val).square().mean().sqrt())
        print(
            f"{done:10} {seconds['dense']:8.1f} {seconds['sparse']:9.1f}"
            f" {seconds['dense'] / seconds['sparse']:9.1f} {rmse['dense']:11.5g}"
            f" {rmse['sparse']:12.5g} {rmse['sparse'] / rmse['dense'] - 1:+11.3%}",
            flush=True,
        )
    pstats.Stats(profile).strip_dirs().sort_stats("tottime").print_stats(14)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=["plant", "bike"])
    parser.add_argument("--iterations", type=int, default=2000, help=f"a multiple of {TURN}")
    parser.add_argument("--rows", type=int, help="take a sample of so many")
    parser.add_argument("--penalty", type=float, default=1.0)
    parser.add_argument("--rho", type=float, default=0.01)
    options = parser.parse_args()
    for dataset in options.datasets:
        compare(dataset, options)


if __name__ == "__main__":
    with threadpool_limits(1), torch.inference_mode():
        torch.set_num_threads(1)
        main()
