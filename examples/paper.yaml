# A paper of your own. Its "published" figures are from an earlier run of this very file.
#
#   regbench run --paper examples/paper.yaml
#   regbench table --paper examples/paper.yaml
#   regbench check --paper examples/paper.yaml

name: Neighbours
title: Nearest neighbours against lines and trees
protocol: holdout

datasets:
  diabetes: {label: Diabetes}
  synthetic: {label: Synthetic}

rows:
  linear: {label: Least squares}
  cart: {label: Tree, grid: {max_depth: [2, 4, 8]}}
  cart/stump: {label: Stump, settings: {max_depth: 1}}
  neighbours: {label: Neighbours, model: "my_model.py:Neighbours"}  # Beside this file.

tables:
  1:
    title: Point accuracy
    metric: rmse
    spread: se
    emphasis: overlap
    groups:
      Baselines: [linear, cart, cart/stump]
      Ours: [neighbours]
    published:  # By row, in the order of the datasets.
      linear: ["55.0 ± 1.2", "5.35 ± 0.04"]
      cart: ["60.2 ± 1.4", "2.93 ± 0.28"]
      cart/stump: ["66.0 ± 1.4", "4.83 ± 0.12"]
      neighbours: ["57.4 ± 1.3", "2.59 ± 0.20"]

claims:
  - statement: Neighbours beat least squares
    table: 1
    row: neighbours
    beats: [linear]
