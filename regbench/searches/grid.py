"""Grid search, which fits every combination of settings in full."""

from regbench.core.cell import Settings
from regbench.core.errors import UsageError
from regbench.searches.base import Search, Space, combinations, is_distribution


class GridSearch(Search):
    name = "grid"

    def candidates(self, space: Space, seed: int) -> list[Settings]:
        drawn = (name for grid in space.grids for name in grid if is_distribution(grid[name]))
        if (name := next(drawn, None)) is not None:
            raise UsageError(
                f"The setting {name} is drawn from a distribution, which no grid can list. "
                f"Use --search random:N, or pin it with --param {name}=VALUE."
            )
        return [settings for grid in space.grids for settings in combinations(grid)]


KIND = GridSearch
