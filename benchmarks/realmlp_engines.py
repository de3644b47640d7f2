"""RealMLP's compiled engine against the untouched package, on the first split of three datasets.

    python benchmarks/realmlp_engines.py

One thread, CPU time, the best of interleaved rounds. The larger datasets get fewer epochs, so the
set-up that both engines share weighs more than in a whole fit.
"""

import time

from regbench.data.sources import find_source
from regbench.models import RealMLP
from regbench.models.threads import limit_threads
from regbench.protocols import find_protocol

ROUNDS = 2


def compare(name: str, epochs: int) -> None:
    dataset = find_source(name).load()
    fold = find_protocol("holdout").folds(dataset)[0]
    X, y = dataset.X[fold.known], dataset.y[fold.known]
    seconds: dict[str, list[float]] = {"library": [], "compiled": []}
    for engine in [*seconds] * ROUNDS:
        start = time.process_time()
        RealMLP(epochs=epochs, engine=engine, random_state=0).fit(X, y)
        seconds[engine].append(time.process_time() - start)
    library, compiled = map(min, seconds.values())
    print(
        f"{name}, {epochs} epochs: {library:.1f} s in the package, {compiled:.1f} s compiled "
        f"({library / compiled:.1f} times)"
    )


if __name__ == "__main__":
    with limit_threads(1):
        compare("concrete", epochs=256)
        compare("power", epochs=32)
        compare("conduct", epochs=8)
