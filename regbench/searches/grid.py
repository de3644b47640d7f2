"""Grid search, which fits every combination of settings in full."""

from regbench.core.cell import Settings
from regbench.core.errors import UsageError
from regbench.searches.base import Search, Space, combinations, is_distribution


class GridSearch(Search):
    name = "grid"

    def candidates(self, space: Space, seed: int) -> list[Settings]:
        for name in (n for grid in space.grids for n in grid if is_distribution(grid[n])):
            raise UsageError(
                f"The setting {name} is drawn from a distribution, which no grid can list. "
                f"Use --search random:N, or pin it with --param {name}=VALUE."
            )
        return [settings for grid in space.grids for settings in combinations(grid)]


KIND = GridSearch
