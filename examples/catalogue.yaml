# regbench run --catalogue examples/catalogue.yaml --dataset flats --model linear

flats:
  summary: Made-up monthly rents
  licence: MIT
  files: [flats.csv]  # From this file's folder.
  target: rent
  drop: [deposit]  # Three months' rent, so it would give the target away.
  categorical: [district]  # Its numbers are labels.
  ratios:
    area_per_room: [area, rooms]
  rows: 60  # Optional, like `columns`: checked when the file is read.
  columns: 6
