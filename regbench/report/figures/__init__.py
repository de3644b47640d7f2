"""The figures that `plot`, the report, `compare` and the studies share. One file for each kind."""
