from regbench.models.spec import ModelSpec

SPEC = ModelSpec(
    name="mean",
    title="Mean",
    plot_style=12,
    path="regbench.models.linear:Mean",
    summary="The mean of the training targets",
    cost=lambda shape, _: 1e-8 * shape.rows,
)
