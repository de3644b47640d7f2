name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      REGBENCH_DATA_DIR: ${{ github.workspace }}/../data
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: make install  # With PyTorch's CPU build, which .ci/run would not look for.
      - uses: actions/cache@v6
        with:
          path: ~/.cache/regbench
          key: regbench-${{ hashFiles('datasets.yaml', 'constraints.txt') }}
      - run: .venv/bin/regbench fetch --to "$REGBENCH_DATA_DIR"
      - run: .ci/run

  # Without make, LaTeX or a browser. PyTorch's default build has no CUDA on these systems.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
          - os: windows-latest
            # These use POSIX's signals, process groups and users.
            left-out: >-
              --ignore tests/runner/test_faults.py --ignore tests/runner/test_cluster.py
              -k "not test_an_unwritable_folder"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      REGBENCH_DATA_DIR: ${{ github.workspace }}/../data
    steps:
      - run: git config --global core.autocrlf false  # Tests compare files byte for byte.
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: brew install libomp
        if: runner.os == 'macOS'
      - run: pip install --constraint constraints.txt --editable ".[dev,cluster,baselines,openml]"
      - run: regbench run --dataset diabetes --model cgclr,lightgbm,linear,mean
      - run: regbench fetch --to "$REGBENCH_DATA_DIR"
      # With CI=true, a test that lacks LaTeX or a browser would fail instead of skipping.
      - run: CI=false pytest -m "not slow" ${{ matrix.left-out }}
