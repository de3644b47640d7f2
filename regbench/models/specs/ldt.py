from regbench.models.spec import ModelSpec

SPEC = ModelSpec(
    name="ldt",
    title="LDT",
    plot_style=23,
    path="regbench.models.clusterwise.ldt:LDT",
    summary="A decision tree with least-squares leaves",
    cost=lambda shape, _: shape.rows * shape.columns * (3e-7 + 3e-10 * shape.columns**2),
)
