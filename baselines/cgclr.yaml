# docs/guides/your-paper.md describes this format.
name: CG-CLR
title: Covariate-Guided Clusterwise Linear Regression for Generalization to Unseen Data
citation: Bu, Kim and Lee, ICLR 2026
protocol: nested-cv
ddof: 0

datasets:
  conduct: {label: CONDUCT}
  housing: {label: HOUSING}
  bike: {label: BIKE}
  electrical: {label: ELECTRICAL}
  plant: {label: PLANT}
  wine: {label: WINE}
  concrete: {label: CONCRETE}

rows:
  rf: {label: RF}
  xgboost: {label: XGBoost}
  catboost: {label: CatBoost}
  lightgbm: {label: LightGBM, added: true}
  dnn: {label: DNN}
  dc: {label: DC}
  cart: {label: CART}
  pilot: {label: PILOT}
  # linear-tree 0.3.5 casts its rows to float32, and scikit-learn 1.6, the last release that it runs
  # on, cuts off singular values by the epsilon of the rows' type.
  ldt: {label: LDT, settings: {float32_cutoff: true}}
  mlr: {label: MLR*}
  mlr/small: {label: MLR*, settings: {k: small}}
  mlr/medium: {label: MLR*, settings: {k: medium}}
  em-mlr: {label: EM-MLR*}
  em-clr: {label: EM-CLR*}
  dense-moe: {label: Dense MoE}
  sime: {label: S-IME}
  sime/small: {label: S-IME, settings: {k: small}}
  sime/medium: {label: S-IME, settings: {k: medium}}
  node-ga2m: {label: Node-GA²M}
  cgclr: {label: CG-CLR}
  cgclr/proxy: {label: CG-CLR (proxy), output: proxy}
  cgclr/small: {label: CG-CLR, settings: {k: small}}
  cgclr/medium: {label: CG-CLR, settings: {k: medium}}
  cgclr/xlarge: {label: CG-CLR (extra large), settings: {k: xlarge}}
  cgclr/lambda-0: {label: λ = 0, settings: {alignment: 0.0}}
  cgclr/lambda-2: {label: λ = 2, settings: {alignment: 2.0}}
  cgclr/lambda-3: {label: λ = 3, settings: {alignment: 3.0}}
  cgclr/tie:
    label: CG-CLR (tie)
    without: [conduct, bike]
    per_dataset:
      housing: {settings: {k: 8}}
      electrical: {settings: {k: 4}}
      plant: {settings: {k: 2}}
      wine: {settings: {k: 24}}
      concrete: {settings: {k: 15}}
  cgclr/win:
    label: CG-CLR (win)
    without: [housing, concrete]
    per_dataset:
      conduct: {settings: {k: 3}}
      bike: {settings: {k: 5}}
      electrical: {settings: {k: 5}}
      plant: {settings: {k: 3}}
      wine: {settings: {k: 24}}

tables:
  2:
    title: Black-box and clusterwise models
    spread: interval
    emphasis: overlap
    groups:
      Small coverage: [rf, xgboost, catboost, dnn, dc, cgclr/proxy, lightgbm]
      Large coverage: [mlr, em-mlr, cart, pilot, ldt, sime, cgclr]
    labels: {cgclr: CG-CLR (codebook)}
    published:
      rf:
        ["[9.74, 9.89]", "[0.507, 0.515]", "[55.89, 57.01]", "[0.012, 0.012]",
         "[3.420, 3.512]", "[0.615, 0.639]", "[5.185, 5.577]"]
      xgboost:
        ["[9.73, 9.85]", "[0.453, 0.461]", "[45.51, 46.27]", "[0.008, 0.008]",
         "[3.156, 3.244]", "[0.622, 0.646]", "[4.348, 4.666]"]
      catboost:
        ["[9.62, 9.76]", "[0.440, 0.446]", "[44.69, 45.29]", "[0.007, 0.007]",
         "[3.108, 3.216]", "[0.621, 0.643]", "[4.057, 4.393]"]
      dnn:
        ["[10.35, 10.53]", "[0.502, 0.508]", "[41.76, 42.70]", "[0.007, 0.007]",
         "[3.738, 3.832]", "[0.659, 0.681]", "[4.760, 5.108]"]
      dc:
        ["[11.38, 11.94]", "[0.586, 0.608]", "[55.02, 55.70]", "[0.012, 0.012]",
         "[3.696, 3.796]", "[0.638, 0.664]", "[5.454, 5.854]"]
      cgclr/proxy:
        ["[10.36, 10.50]", "[0.487, 0.498]", "[39.96, 40.86]", "[0.006, 0.006]",
         "[3.583, 3.680]", "[0.654, 0.679]", "[4.663, 5.096]"]
      mlr:
        ["[33.77, 33.95]", "[1.159, 1.169]", "[177.57, 178.91]", "[0.035, 0.035]",
         "[13.717, 13.877]", "[0.827, 0.843]", "[15.037, 15.449]"]
      em-mlr:
        ["[18.75, 19.11]", "[0.748, 0.768]", "[102.28, 103.62]", "[0.022, 0.022]",
         "[5.208, 5.406]", "[0.726, 0.747]", "[10.404, 10.938]"]
      cart:
        ["[16.56, 16.86]", "[0.645, 0.659]", "[120.34, 122.30]", "[0.021, 0.021]",
         "[4.217, 4.305]", "[0.734, 0.756]", "[9.316, 9.822]"]
      pilot:
        ["[15.31, 15.74]", "[0.816, 0.826]", "[165.26, 166.48]", "[0.033, 0.033]",
         "[4.711, 4.837]", "[0.746, 0.766]", "[14.236, 14.824]"]
      ldt:
        ["[13.36, 15.62]", "[0.603, 0.743]", "[59.44, 60.02]", "[0.015, 0.015]",
         "[4.076, 4.162]", "[0.698, 0.718]", "[6.110, 6.418]"]
      sime:
        ["[12.68, 13.04]", "[0.560, 0.570]", "[56.13, 58.01]", "[0.010, 0.010]",
         "[4.183, 4.259]", "[0.693, 0.715]", "[8.853, 9.511]"]
      cgclr:
        ["[10.50, 10.62]", "[0.485, 0.497]", "[40.77, 41.71]", "[0.006, 0.006]",
         "[3.573, 3.675]", "[0.652, 0.676]", "[5.193, 5.537]"]

  7:
    title: Each budget for the number of rules
    spread: sd
    groups:
      Black box: [rf, xgboost, catboost, dnn]
      Small coverage: [dc, mlr/small, sime/small, cgclr/small]
      Medium coverage: [mlr/medium, sime/medium, cgclr/medium]
      Large coverage: [mlr, cart, pilot, ldt, sime, cgclr, cgclr/xlarge]
    published:
      rf:
        ["9.81 ± 0.16", "0.511 ± 0.008", "56.45 ± 1.19", "0.0121 ± 0.0002",
         "3.466 ± 0.099", "0.627 ± 0.025", "5.381 ± 0.418"]
      xgboost:
        ["9.79 ± 0.13", "0.457 ± 0.008", "45.89 ± 0.81", "0.0080 ± 0.0001",
         "3.200 ± 0.093", "0.634 ± 0.025", "4.507 ± 0.340"]
      catboost:
        ["9.69 ± 0.14", "0.443 ± 0.007", "44.99 ± 0.64", "0.0068 ± 0.0001",
         "3.162 ± 0.116", "0.632 ± 0.024", "4.225 ± 0.360"]
      dnn:
        ["10.44 ± 0.20", "0.505 ± 0.007", "42.23 ± 1.01", "0.0070 ± 0.0002",
         "3.785 ± 0.100", "0.670 ± 0.024", "4.934 ± 0.372"]
      dc:
        ["11.66 ± 0.59", "0.597 ± 0.024", "55.36 ± 0.73", "0.0119 ± 0.0005",
         "3.746 ± 0.106", "0.651 ± 0.028", "5.654 ± 0.427"]
      mlr/small:
        ["34.08 ± 0.19", "1.184 ± 0.010", "178.26 ± 1.44", "0.0348 ± 0.0005",
         "13.800 ± 0.170", "0.835 ± 0.018", "15.263 ± 0.445"]
      sime/small:
        ["12.44 ± 0.26", "0.591 ± 0.034", "54.27 ± 1.68", "0.0094 ± 0.0007",
         "4.276 ± 0.091", "0.705 ± 0.023", "7.021 ± 0.436"]
      cgclr/small:
        ["10.49 ± 0.11", "0.494 ± 0.009", "40.66 ± 1.04", "0.0061 ± 0.0002",
         "3.631 ± 0.111", "0.669 ± 0.028", "4.919 ± 0.382"]
      mlr/medium:
        ["34.06 ± 0.20", "1.171 ± 0.009", "180.46 ± 1.47", "0.0363 ± 0.0005",
         "16.393 ± 0.200", "0.868 ± 0.016", "15.248 ± 0.450"]
      sime/medium:
        ["12.65 ± 0.26", "0.578 ± 0.068", "55.82 ± 2.33", "0.0095 ± 0.0005",
         "4.172 ± 0.069", "0.703 ± 0.023", "8.553 ± 0.378"]
      cgclr/medium:
        ["10.50 ± 0.15", "0.494 ± 0.011", "40.85 ± 1.04", "0.0062 ± 0.0002",
         "3.627 ± 0.113", "0.669 ± 0.032", "5.066 ± 0.435"]
      mlr:
        ["33.86 ± 0.19", "1.164 ± 0.011", "178.24 ± 1.43", "0.0348 ± 0.0005",
         "13.797 ± 0.170", "0.835 ± 0.018", "15.243 ± 0.441"]
      cart:
        ["16.71 ± 0.33", "0.652 ± 0.014", "121.32 ± 2.09", "0.0212 ± 0.0002",
         "4.261 ± 0.093", "0.745 ± 0.024", "9.569 ± 0.541"]
      pilot:
        ["15.52 ± 0.46", "0.821 ± 0.011", "165.87 ± 1.30", "0.0332 ± 0.0005",
         "4.774 ± 0.134", "0.756 ± 0.022", "14.530 ± 0.629"]
      ldt:
        ["14.49 ± 2.41", "0.673 ± 0.149", "59.73 ± 0.62", "0.0151 ± 0.0004",
         "4.119 ± 0.091", "0.708 ± 0.021", "6.264 ± 0.329"]
      sime:
        ["12.86 ± 0.38", "0.565 ± 0.011", "57.07 ± 2.00", "0.0095 ± 0.0006",
         "4.221 ± 0.082", "0.704 ± 0.023", "9.182 ± 0.704"]
      cgclr:
        ["10.56 ± 0.13", "0.491 ± 0.012", "41.24 ± 1.00", "0.0063 ± 0.0002",
         "3.624 ± 0.109", "0.664 ± 0.025", "5.365 ± 0.367"]
      cgclr/xlarge:
        ["10.71 ± 0.13", "0.495 ± 0.009", "42.75 ± 1.04", "0.0066 ± 0.0002",
         "3.632 ± 0.114", "0.671 ± 0.028", "6.311 ± 0.443"]

  8:
    title: Node-GA²M, and CG-CLR with the fewest rules that the paper finds to tie or win
    spread: interval
    emphasis: none
    models_in: columns
    show: k
    rows: [node-ga2m, cgclr/tie, cgclr/win]
    published:
      node-ga2m:
        ["[12.558, 12.782]", "[0.495, 0.503]", "[53.70, 55.16]", "[0.009, 0.009]",
         "[3.989, 4.073]", "[0.677, 0.695]", "[4.634, 5.014]"]
      cgclr/tie:
        [null, "[0.502, 0.512]", null, "[0.009, 0.010]",
         "[3.982, 4.059]", "[0.688, 0.709]", "[5.010, 5.449]"]
      cgclr/win:
        ["[11.738, 11.911]", null, "[51.05, 52.97]", "[0.008, 0.008]",
         "[3.808, 3.908]", "[0.652, 0.676]", null]

  12:
    title: Classical mixtures with the same number of experts
    spread: interval
    emphasis: none
    rows: [dense-moe, em-clr, cgclr]
    published:
      dense-moe:
        ["[12.56, 13.00]", "[0.548, 0.561]", "[58.91, 67.03]", "[0.010, 0.010]",
         "[4.388, 4.535]", "[0.694, 0.717]", "[7.454, 8.313]"]
      em-clr:
        ["[33.85, 34.04]", "[1.074, 1.082]", "[178.32, 179.69]", "[0.035, 0.035]",
         "[13.848, 14.002]", "[0.844, 0.861]", "[15.356, 15.860]"]
      cgclr:
        ["[10.50, 10.62]", "[0.485, 0.497]", "[40.77, 41.71]", "[0.006, 0.006]",
         "[3.573, 3.675]", "[0.652, 0.676]", "[5.193, 5.537]"]

  15:
    title: Sensitivity to the alignment weight λ
    spread: interval
    emphasis: none
    models_in: columns
    rows: [cgclr/lambda-0, cgclr, cgclr/lambda-2, cgclr/lambda-3]
    labels: {cgclr: λ = 1}
    published:
      cgclr/lambda-0:
        ["[10.45, 10.60]", "[0.492, 0.500]", "[41.07, 41.93]", "[0.006, 0.006]",
         "[3.583, 3.683]", "[0.652, 0.676]", "[5.301, 5.731]"]
      cgclr:
        ["[10.50, 10.62]", "[0.485, 0.497]", "[40.77, 41.71]", "[0.006, 0.006]",
         "[3.573, 3.675]", "[0.652, 0.676]", "[5.193, 5.537]"]
      cgclr/lambda-2:
        ["[10.50, 10.63]", "[0.491, 0.501]", "[41.23, 42.27]", "[0.006, 0.006]",
         "[3.588, 3.682]", "[0.654, 0.678]", "[5.501, 5.851]"]
      cgclr/lambda-3:
        ["[10.59, 10.73]", "[0.490, 0.500]", "[41.11, 41.79]", "[0.006, 0.006]",
         "[3.568, 3.674]", "[0.657, 0.687]", "[5.546, 5.908]"]

notes:
  - kind: erratum
    rows: [pilot]
    datasets: [bike, concrete]
    evidence: >
      The printed figures are those of one straight line: in cement on CONCRETE (14.531 ± 0.629,
      printed 14.530 ± 0.629), and in temperature on BIKE (165.88 ± 1.30, printed 165.87 ± 1.30).
      The code of PILOT's authors, at the paper's depth, about halves the error on CONCRETE.
  - kind: known gap
    rows: [pilot]
    datasets: [housing, electrical, plant, wine]
    evidence: >
      We score better than printed, and did not find the cause. One straight line, which explains
      the figures on BIKE and CONCRETE, does not give these figures.
  - kind: known gap
    rows: [mlr, mlr/small, mlr/medium, em-clr]
    evidence: >
      The paper does not say how this model is started, stepped, stopped or tuned. Its figures are
      near the error of predicting the mean (181 on BIKE, 16.7 on CONCRETE). Our models refit their
      lines exactly, and choose the ridge penalty of MLR* and the number of rounds of EM-CLR* on the
      validation rows.
  - kind: erratum
    rows: [cgclr/tie]
    datasets: [wine]
    evidence: >
      K = 24 is printed for both the tie and the win, with intervals that do not overlap. The win's
      interval is also in Table 2, so the K of the tie is the misprint. It is probably 2, at which
      the least-k study gives the printed interval to the last digit.
  - kind: known gap
    rows: [node-ga2m]
    datasets: [bike]
    evidence: >
      We score worse than printed, and so does the nodegam package. On the first fold, with batches
      of 512, the package gives 61.1, and four seeds of our model give 61.4 to 62.5. Each of the 400
      trees reads one pair of columns, and one-hot coding makes 1,275 pairs. On that fold a ridge
      regression on all the pairs scores 54.8, and on the 314 that the trees chose it scores 62.0.
      With the 12 original columns, our full run of that fold falls from 61.1 to 56.3. But the paper
      says that it uses one-hot coding, so its run may have had more trees. CG-CLR also beats the
      printed 54.4.
  - kind: known gap
    rows: [cgclr/win]
    datasets: [bike]
    evidence: >
      With five rules we score better than printed, and did not find the cause. Even four rules do
      better (49.31). The same code reproduces the dataset's other values of K and λ. The printed
      interval is over twice as wide as ours, as it would be if some of its fits had left a rule
      unused.
  - kind: known gap
    rows: [cgclr]
    datasets: [concrete]
    evidence: >
      The published 5.365 is lower than any of our runs. Seeds 0 to 5 give 5.54 to 5.70 (mean 5.61),
      and the PyTorch engine gives 5.58. The README of the authors' own code shows 5.54, and their
      Table 15 has 5.52 at λ = 0 and 5.68 at λ = 2. We found no difference from that code that would
      explain it. One possible cause is K: the formula gives 6.87, and rounding that up to 7 instead
      of down to 6 gives an RMSE of 5.50. But the paper and its code round down, and its other rows
      agree with that.
  - kind: known gap
    rows: [sime, dense-moe]
    datasets: [concrete]
    evidence: >
      With the paper's stopping rule, S-IME and Dense MoE both score far better than printed.
      Stopped at 100 epochs, while they are still improving, S-IME gives 9.21 (printed 9.18) and
      Dense MoE gives 8.26 (printed 7.88), so these two printed runs may have stopped early.
  - kind: known gap
    rows: [sime]
    datasets: [housing, electrical, plant, wine]
    evidence: >
      We score better than printed, and could not confirm either of two possible causes. First, one
      setting stopped at 100 epochs gives about the printed figures: 0.564, 0.0100, 4.260 and 0.703,
      in the table's order. Second, nearly every fold chooses a diversity weight of 0, which is
      outside the paper's grid but is how the code of S-IME's authors behaves with a single target.
      The grid's smallest weight, 0.1, raises the mean of the first four folds from 0.0075 to 0.0112
      on ELECTRICAL and from 0.668 to 0.685 on WINE, and that of the first two from 3.733 to 3.962
      on PLANT.
  - kind: known gap
    rows: [sime]
    datasets: [conduct]
    evidence: >
      We score far better than printed, and did not find the cause. One setting stopped at 100
      epochs still gives 12.08. Every fold chooses a diversity weight of 0, but the smallest weight
      in the paper's grid only raises that setting's mean over the first two folds from 10.85 to
      11.25.
  - kind: known gap
    rows: [sime]
    datasets: [bike]
    evidence: >
      We score far better than printed, and did not find the cause. One setting stopped at 100
      epochs still gives 47.3. Every fold chooses a diversity weight of 0, but the smallest weight
      in the paper's grid only raises the mean of the first two folds from 44.9 to 46.7.
  - kind: known gap
    rows: [sime/small]
    datasets: [conduct, housing, bike, plant, concrete]
    evidence: &sime-on-a-reduced-budget >
      We score better than printed even on a reduced budget, and did not find the cause. The
      difference exceeds the tolerance by more than 3%. S-IME at large coverage, tuned by a race,
      also beats its printed figures on these datasets.
  - kind: known gap
    rows: [sime/medium]
    datasets: [conduct, bike, plant, concrete]
    evidence: *sime-on-a-reduced-budget
  - kind: known gap
    rows: [sime/medium]
    datasets: [housing, electrical, wine]
    evidence: &sime-as-at-large-coverage >
      We score better than printed, as we do at large coverage. The note on that row gives two
      possible causes, neither of which we could confirm.
  - kind: known gap
    rows: [sime/small]
    datasets: [electrical]
    evidence: *sime-as-at-large-coverage
  - kind: known gap
    rows: [sime/small]
    datasets: [wine]
    evidence: >
      We score better than printed, and did not find the cause. Only 6 of the 20 folds choose a
      diversity weight of 0, which is outside the paper's grid. The printed run may have stopped
      early, as the note on large coverage suggests.
  - kind: known gap
    rows: [dense-moe]
    datasets: [conduct, housing, bike, electrical, plant, wine]
    evidence: >
      We score better than printed, and did not find the cause. The paper gives no settings, so we
      use CG-CLR's gate and schedule. Runs stopped at 100 epochs are still better than printed:
      11.80, 0.530, 42.55, 0.0072, 4.067 and 0.682, in the table's order. A linear gate gives 0.695
      on WINE, but 0.0064 on ELECTRICAL.
  - kind: known gap
    rows: [dnn]
    datasets: [electrical]
    evidence: >
      We score better than printed, possibly because the printed runs kept their last weights, which
      we could not confirm. Plain PyTorch, on five splits made outside regbench, agrees with us: it
      gives 0.0062 with 3 layers of 128 units and dropout 0.1. If those runs keep their last
      weights, 1,000 epochs after the best, they give 0.0069 (printed 0.0070).
  - kind: known gap
    rows: [dnn]
    datasets: [conduct, bike, plant]
    evidence: >
      We score 3% to 5% better than printed, and did not find the cause. The printed runs may have
      kept their last weights, which would explain the gap on ELECTRICAL, but we have not tried that
      on these three datasets.
  - kind: known gap
    rows: [dc]
    datasets: [bike]
    evidence: >
      We score better than printed, by slightly more than the tolerance, and did not find the cause.
      Every fold chooses λ = 10 and ρ = 0.1, and keeps an iterate between the 5,580th and the
      7,510th. Over the grid, the mean validation RMSE runs from 52.9 to 58.5.
  - kind: known gap
    rows: [dc]
    datasets: [concrete]
    evidence: >
      We score better than printed, by slightly more than the tolerance. The paper does not say what
      its λ multiplies. We weigh it against the sum of squared errors, as the solver's authors do.
      Weighed against the mean squared error, the grid's smallest λ gives 5.70 at ρ = 0.01 (printed
      5.654), so the printed run was probably penalised more. Keeping the last iterate instead of
      the best adds under 0.03.
  - kind: known gap
    rows: [dc]
    datasets: [electrical]
    evidence: >
      We score better than printed, and did not find the cause. Over the grid, the mean validation
      RMSE runs from 0.0098 to 0.0117. On a split made outside regbench, the setting that 19 folds
      choose gives 0.0099, with either the dense or the sparse solver. The smallest λ, weighed
      against the mean squared error at ρ = 0.01, gives 0.0106 there. The `lean` run, with 3,000
      rows and 600 iterations, gives 0.0116 (printed 0.0119).
  - kind: known gap
    rows: [dc]
    datasets: [housing]
    evidence: >
      We score better than printed, and did not find the cause. Every fold chooses λ = 10 and ρ =
      0.001. Over the grid, the mean validation RMSE runs from 0.554 to 0.641, and the five settings
      with ρ = 0.1 are all worse than the printed 0.597.
  - kind: known gap
    rows: [dc]
    datasets: [plant]
    evidence: >
      We score better than printed, and did not find the cause. Every fold chooses λ = 1 and ρ =
      0.001, and stops after 4,170 iterations or more. On one split made outside regbench, that
      setting gives 3.41 after 8,000 iterations, and 3.60 after 1,000, with either the dense or the
      sparse solver. So a shorter run may explain the printed figure. The smallest λ, weighed
      against the mean squared error at ρ = 0.01, gives 4.02 there.
  - kind: known gap
    rows: [em-mlr]
    datasets: [conduct, housing, bike, electrical, plant, concrete]
    evidence: >
      The paper gives no temperature, step size or stopping rule for this model. Its figures are
      within 2% of one least-squares line on BIKE, ELECTRICAL and CONCRETE, as they would be if the
      lines never separated, and worse than that line on CONDUCT, HOUSING and PLANT. We choose the
      temperature on the validation rows.
  - kind: known gap
    rows: [pilot]
    datasets: [conduct]
    evidence: >
      We score worse than printed at the paper's depth of 4. One level deeper gives 15.58 (printed
      15.52), but neither depth gives the rest of the printed row, so that may be chance.

# Places and words are those of the manuscript under review.
claims:
  - statement: CG-CLR beats every other large-coverage model
    table: 2
    row: cgclr
    beats: [mlr, em-mlr, cart, pilot, ldt, sime]
    quotes:
      Section 4.2: CG-CLR achieves the best RMSE among all large-coverage methods
  - statement: CG-CLR also beats the small-coverage baselines on two datasets
    table: 2
    row: cgclr
    beats: [rf, xgboost, catboost, dnn, dc]
    datasets: [bike, electrical]
    quotes:
      Section 4.2: attains the overall best performance on BIKE and ELECTRICAL
    concessions:
      Section 4.2: >
        On the remaining five datasets, its RMSE is only marginally higher than the best
        gradient-boosted ensemble
  - statement: CG-CLR beats Node-GA²M with few rules on five datasets
    table: 8
    row: cgclr/win
    beats: [node-ga2m]
    datasets: [conduct, bike, electrical, plant, wine]
    quotes:
      Appendix F.5: CG-CLR surpasses Node-GA²M with relatively small K
  - statement: CG-CLR ties Node-GA²M on the other two
    table: 8
    row: cgclr/tie
    ties: [node-ga2m]
    datasets: [housing, concrete]
    quotes:
      Appendix F.5: >
        On HOUSING and CONCRETE, CG-CLR already matches Node-GA²M at modest cluster counts
    remark: >
      The paper's own test of a tie is weaker: it asks only that the two 95% intervals overlap.
  - statement: CG-CLR beats Dense MoE and EM-CLR*
    table: 12
    row: cgclr
    beats: [dense-moe, em-clr]
    quotes:
      Appendix F.7: CG-CLR consistently achieves the lowest RMSE on every dataset
    remark: >
      The paper gives no settings for either rival, so we chose them. Dense MoE blends all its lines
      for each row, whereas CG-CLR uses one.
  - statement: λ = 1 is no worse than the other values
    table: 15
    row: cgclr
    no_worse_than: [cgclr/lambda-0, cgclr/lambda-2, cgclr/lambda-3]
    quotes:
      Appendix F.8: optimal or near-optimal performance consistently observed at λ = 1
