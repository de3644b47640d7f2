from regbench.models.spec import ModelSpec

SPEC = ModelSpec(
    name="pilot",
    title="PILOT",
    plot_style=21,
    path="regbench.models.clusterwise.pilot.regressor:PILOT",
    summary="PILOT: a tree of piecewise linear models in one feature each",
    cost=lambda shape, _: 6e-7 * shape.rows * shape.columns,
)
