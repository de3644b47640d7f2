"""CG-CLR's compiled trainer against plain PyTorch and against the BLAS's own rate.

    python benchmarks/trainer.py [--profile]

One thread, CPU time, the best of several interleaved rounds. Epochs include validation.
Set OPENBLAS_CORETYPE=Haswell to hold OpenBLAS to its AVX2 kernel.
"""

import cProfile
import pstats
import sys
import time

import numpy as np
import torch
from scipy.linalg.blas import sgemm
from threadpoolctl import threadpool_info, threadpool_limits

from regbench.data.sources import find_source
from regbench.models.clusterwise.cgclr import CGCLR
from regbench.protocols import find_protocol


def first_fold(name):
    data = find_source(name).load()
    fold = find_protocol("nested-cv").folds(data)[0]
    return data.X[fold.train], data.y[fold.train], data.X[fold.validation], data.y[fold.validation]


def seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def best_times(jobs, rounds=5):
    return np.min([[seconds(job) for job in jobs] for _ in range(rounds)], axis=0)


def fitting(rows, epochs, **settings):
    return lambda: CGCLR(epochs=epochs, random_state=0, **settings).fit(*rows)


def operations(rows, k):
    """Floating-point operations in one epoch's matrix products."""
    (n, p), v = rows[0].shape, len(rows[2])
    q = p + 1
    weights = 128 * q + 8192
    return 2 * (n * (3 * weights - 64 * q + k * q) + v * (weights + k * q))


def main():
    bike, housing = first_fold("bike"), first_fold("housing")
    square = np.asfortranarray(np.random.default_rng(0).random((2048, 2048), np.float32))
    blas = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}

    # A fit's set-up is timed by a fit of one epoch, and taken off.
    product, *fits = best_times(
        [
            lambda: sgemm(1.0, square, square),
            *(fitting(bike, epochs) for epochs in (1, 21)),
            *(fitting(bike, epochs, engine="torch") for epochs in (1, 6)),
            *(fitting(housing, epochs, k=k) for k in (1, 1376) for epochs in (1, 21)),
        ]
    )
    compiled, plain, one, many = np.diff(np.reshape(fits, (4, 2))).ravel() / [20, 5, 20, 20]
    peak, rate = 2 * 2048**3 / product, operations(bike, k=20) / compiled

    print(f"OpenBLAS kernel {', '.join(blas)}: {peak / 1e9:.0f} GFLOP/s on a 2048 x 2048 product")
    print(f"bike: {compiled * 1e3:.1f} ms an epoch compiled, {plain * 1e3:.1f} ms in PyTorch")
    print(f"  {plain / compiled:.1f} times as fast, at {rate / peak:.0%} of the BLAS's rate")
    print(f"housing: {one * 1e3:.1f} ms an epoch with K = 1, {many * 1e3:.1f} ms with K = 1,376")
    print(f"  {many / one:.2f} times the cost")
    if "--profile" in sys.argv:
        with cProfile.Profile(time.process_time) as profile:
            fitting(bike, 100)()
        pstats.Stats(profile).strip_dirs().sort_stats("tottime").print_stats(10)


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1):
        main()
