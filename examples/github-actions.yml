# Copy to .github/workflows/regbench.yml, and name regbench in requirements.txt at a fixed version.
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
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install -r requirements.txt

      # Datasets and compiled code only. With cached results the gate would pass on an old run.
      - uses: actions/cache@v4
        with:
          path: .regbench-cache
          key: regbench-${{ runner.os }}-${{ hashFiles('requirements.txt') }}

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

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: regbench
          path: |
            junit
            fresh-results
