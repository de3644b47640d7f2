from regbench.core.cell import Grid, Shape
from regbench.models.clusterwise.coverage import depth_cap
from regbench.models.spec import ModelSpec


def depths(shape: Shape) -> Grid:
    """Return the depths to try: one more than the CG-CLR paper's Table 5, as its CART row needs."""
    deepest = depth_cap(shape.rows, shape.columns) + 1
    return {"max_depth": range(1, deepest + 1)}


SPEC = ModelSpec(
    name="cart",
    title="CART",
    plot_style=10,
    path="regbench.models.trees.cart:CART",
    summary="One regression tree with constant leaves",
    cost=lambda shape, settings: 6e-8 * shape.rows * shape.columns * (settings["max_depth"] or 20),
    paper=depths,
    smoke={"max_depth": [4]},
)
