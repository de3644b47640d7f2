"""NGBoost's compiled engine against the untouched library, on the first split of two datasets.

    python benchmarks/ngboost_engines.py

One thread, CPU time, the best of interleaved rounds.
"""

import time

import numpy as np
from threadpoolctl import threadpool_limits

from regbench.data.sources import find_source
from regbench.models.probabilistic.ngboost import NGBoost
from regbench.protocols import find_protocol

ROUNDS = 2


def compare(name, stages):
    dataset = find_source(name).load()
    fold = find_protocol("holdout").folds(dataset)[0]
    X, y = dataset.X[fold.known], dataset.y[fold.known]
    seconds, fitted = {"library": [], "compiled": []}, {}
    for engine in [*seconds] * ROUNDS:
        model = NGBoost(n_estimators=stages, validation_fraction=0.0, engine=engine, random_state=0)
        start = time.process_time()
        model.fit(X, y)
        seconds[engine].append(time.process_time() - start)
        fitted[engine] = model.predict(X)
    library, compiled = (1000 * min(times) / stages for times in seconds.values())
    gap = np.abs(fitted["library"] - fitted["compiled"]).max()
    print(
        f"{name}: {library:.1f} ms a stage in the library, {compiled:.2f} compiled "
        f"({library / compiled:.0f} times); fitted means differ by at most {gap:.0e}"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        compare("concrete", stages=300)
        compare("protein", stages=40)
