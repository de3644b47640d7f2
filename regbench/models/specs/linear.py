from regbench.models.spec import ModelSpec

SPEC = ModelSpec(
    name="linear",
    title="Linear",
    plot_style=17,
    path="regbench.models.linear:Linear",
    summary="Ordinary least squares",
    cost=lambda shape, _: 1e-9 * shape.rows * shape.columns**2,
)
