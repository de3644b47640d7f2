# Copy to .github/workflows/regbench.yml, and fill in OWNER and COMMIT: regbench is not on PyPI.
name: regbench
on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash  # With pipefail, so that `| tee` keeps the gate's exit status.

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      REGBENCH_CACHE: .regbench-cache
      REGBENCH_RESULTS: fresh-results
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: .github/workflows/regbench.yml
      # The CPU build first: the default one brings gigabytes of CUDA.
      - run: pip install "torch<3" --index-url https://download.pytorch.org/whl/cpu
      - run: pip install "git+https://github.com/OWNER/regbench@COMMIT"

      # Datasets and compiled code only. With cached results the gate would pass on an old run.
      - uses: actions/cache@v6
        with:
          path: .regbench-cache
          key: regbench-${{ runner.os }}-${{ hashFiles('.github/workflows/regbench.yml') }}

      - name: A published cell comes back
        run: |
          regbench run --paper cgclr --table 2 --dataset concrete --model cart
          regbench check --paper cgclr --table 2 --dataset concrete --model cart \
            --junit junit/paper.xml --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      # To write the baseline, or to accept a change, run the first line with `--results baseline`
      # and commit that folder.
      - name: Our model scores as it did
        if: ${{ !cancelled() }}
        run: |
          regbench run --dataset yacht --model my_model.py:Neighbours --folds 5
          regbench check --dataset yacht --model my_model.py:Neighbours --folds 5 \
            --against baseline --junit junit/model.xml --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: regbench
          path: |
            junit
            fresh-results
