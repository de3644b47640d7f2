name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      REGBENCH_DATA_DIR: ${{ github.workspace }}/../data
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: make install
      - uses: actions/cache@v4
        with:
          path: ~/.cache/regbench
          key: regbench-${{ hashFiles('datasets.yaml', 'constraints.txt') }}
      - run: .venv/bin/regbench fetch --to "$REGBENCH_DATA_DIR"
      - run: .ci/run
