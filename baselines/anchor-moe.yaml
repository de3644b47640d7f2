# docs/guides/your-paper.md describes this format.
name: Anchor-MoE
title: "Anchor-MoE: A Mean Anchored Mixture of Experts for Probabilistic Regression"
citation: Su and Qu, arXiv 2508.16802
protocol: holdout

datasets:
  boston: {label: Boston, log_scale: 2.219}
  concrete: {label: Concrete, log_scale: 2.817}
  energy: {label: Energy, log_scale: 2.311}
  kin8nm: {label: Kin8nm, log_scale: -1.334}
  naval: {label: Naval, log_scale: -4.219}
  power: {label: Power, log_scale: 2.837}
  protein: {label: Protein, log_scale: 1.814}
  wine-red: {label: Wine, log_scale: -0.216}
  yacht: {label: Yacht, log_scale: 2.720}

# The paper's own ± is a standard error. NGBoost's and MC dropout's are standard deviations, as
# their authors' code shows. What the other quoted ± mean is inferred from their size.
rows:
  anchor-moe: {label: Anchor-MoE}
  anchor-moe/no-anchor: {label: No anchor, settings: {anchor: none}}
  anchor-moe/no-router: {label: No router, settings: {router: false}}
  anchor-moe/no-calibration: {label: No calibration, settings: {calibration: false}}
  anchor-moe/anchor-alone: {label: Anchor alone, output: anchor, added: true}
  anchor-moe-crossfit: {label: Cross-fitted, added: true}
  ngboost:
    label: NGBoost
    spread: sd
    per_dataset:
      boston: {settings: {learning_rate: 0.0007, n_estimators: 5000}}
      concrete: {settings: {learning_rate: 0.002, n_estimators: 5000}}
      energy: {settings: {learning_rate: 0.002, n_estimators: 5000}}
      # The Anchor-MoE authors' own runs, where the other figures are quoted from Duan et al.
      protein: {settings: {learning_rate: 0.05, stopping: false}}
      wine-red: {settings: {learning_rate: 0.05, stopping: false}}
  # The quoted figures are those of Gal's code of 2016 (yaringal/DropoutUncertaintyExps at 42ea352),
  # which fixes these settings in each dataset's net/net/net.py. Its batches of 32 are our default; a
  # later commit raises them to 128 but keeps the results. Each length scale gives, for our
  # standardised target, the weight penalty of that code.
  mc-dropout:
    label: MC dropout
    spread: sd
    settings: {validation_fraction: 0.0}
    per_dataset:
      boston: {settings: {dropout: 0.05, tau: 0.159708, length_scale: 0.092}}
      concrete: {settings: {dropout: 0.01, tau: 0.0557319, length_scale: 0.167}}
      energy: {settings: {dropout: 0.05, tau: 0.427115, length_scale: 0.101}}
      kin8nm: {settings: {dropout: 0.05, tau: 192.483, length_scale: 0.00263}}
      naval: {settings: {dropout: 0.05, tau: 42173.5, length_scale: 0.0147}}
      power: {settings: {dropout: 0.005, tau: 0.0871109, length_scale: 0.171}}
      protein:
        settings: {dropout: 0.005, tau: 0.0644419, length_scale: 0.0613, width: 100, epochs: 200}
      wine-red: {settings: {dropout: 0.05, tau: 2.95834, length_scale: 0.00806}}
      yacht: {settings: {dropout: 0.01, tau: 0.54187, length_scale: 1.52}}
  deep-ensemble:
    label: Deep Ensembles
    spread: sd
    per_dataset:
      protein: {settings: {width: 100}}
  concrete-dropout: {label: Concrete Dropout}
  gp: {label: Gaussian process, spread: sd}
  gamlss: {label: GAMLSS, spread: sd}
  distforest: {label: DistForest, spread: sd}

tables:
  4a:
    title: Anchor-MoE and NGBoost
    metric: nll
    spread: se
    models_in: columns
    rows: [anchor-moe, ngboost, anchor-moe/anchor-alone, anchor-moe-crossfit]
    published:
      anchor-moe:
        ["0.60 ± 0.11", "0.25 ± 0.06", "-1.68 ± 0.20", "0.12 ± 0.01", "-1.26 ± 0.02",
         "-0.15 ± 0.02", "1.06 ± 0.04", "1.20 ± 0.02", "-1.80 ± 0.04"]
      ngboost:
        ["2.43 ± 0.15", "3.04 ± 0.17", "0.46 ± 0.06", "-0.49 ± 0.02", "-5.34 ± 0.04",
         "2.79 ± 0.11", "1.24 ± 0.04 (se)", "4.96 ± 0.60 (se)", "0.20 ± 0.26"]

  4b:
    title: Anchor-MoE and NGBoost
    metric: rmse
    spread: se
    models_in: columns
    rows: [anchor-moe, ngboost, anchor-moe/anchor-alone, anchor-moe-crossfit]
    published:
      anchor-moe:
        ["3.01 ± 0.14", "4.45 ± 0.16", "0.47 ± 0.02", "0.07 ± 0.00", "0.00 ± 0.00",
         "3.21 ± 0.05", "4.41 ± 0.02", "0.62 ± 0.01", "0.62 ± 0.06"]
      ngboost:
        ["2.94 ± 0.53", "5.06 ± 0.61", "0.46 ± 0.06", "0.16 ± 0.00", "0.00 ± 0.00",
         "3.79 ± 0.18", "4.44 ± 0.02 (se)", "0.60 ± 0.01 (se)", "0.50 ± 0.20"]

  5:
    title: Anchor-MoE with one part removed
    metric: nll_z
    spread: se
    models_in: columns
    rows: [anchor-moe, anchor-moe/no-anchor, anchor-moe/no-router, anchor-moe/no-calibration,
           anchor-moe/anchor-alone]
    published:
      anchor-moe:
        ["0.60 ± 0.11", "0.25 ± 0.06", "-1.68 ± 0.2", "0.12 ± 0.01", "-1.26 ± 0.02",
         "-0.15 ± 0.02", "1.06 ± 0.04", "1.20 ± 0.02", "-1.80 ± 0.04"]
      anchor-moe/no-anchor:
        ["0.83 ± 0.24", "0.73 ± 0.04", "-1.30 ± 0.05", "0.68 ± 0.02", "-1.09 ± 0.02",
         "-0.05 ± 0.03", "0.63 ± 0.01", "1.52 ± 0.43", "0.24 ± 0.42"]
      anchor-moe/no-router:
        ["0.51 ± 0.05", "0.20 ± 0.05", "-0.76 ± 0.05", "1.00 ± 0.01", "-1.10 ± 0.02",
         "-0.15 ± 0.02", "1.05 ± 0.02", "1.16 ± 0.02", "-1.76 ± 0.03"]
      anchor-moe/no-calibration:
        ["0.52 ± 0.05", "0.20 ± 0.06", "-0.96 ± 0.05", "0.97 ± 0.01", "-1.12 ± 0.02",
         "-0.18 ± 0.02", "0.90 ± 0.03", "1.21 ± 0.03", "-1.83 ± 0.03"]

  6:
    title: Anchor-MoE and six further baselines
    metric: nll
    spread: se
    models_in: columns
    datasets: [boston, concrete, energy, kin8nm, naval, power, wine-red, yacht]
    rows: [anchor-moe, mc-dropout, deep-ensemble, concrete-dropout, gp, gamlss, distforest]
    published:
      anchor-moe:
        ["0.60 ± 0.11", "0.25 ± 0.06", "-1.68 ± 0.20", "0.12 ± 0.01",
         "-1.26 ± 0.02", "-0.15 ± 0.02", "1.20 ± 0.02", "-1.80 ± 0.04"]
      mc-dropout:
        ["2.46 ± 0.25", "3.04 ± 0.09", "1.99 ± 0.09", "-0.95 ± 0.03",
         "-3.80 ± 0.05", "2.80 ± 0.05", "0.93 ± 0.06", "1.55 ± 0.12"]
      deep-ensemble:
        ["2.41 ± 0.25", "3.06 ± 0.18", "1.38 ± 0.22", "-1.20 ± 0.02",
         "-5.63 ± 0.05", "2.79 ± 0.04", "0.94 ± 0.12", "1.18 ± 0.21"]
      concrete-dropout:
        ["2.72 ± 0.01", "3.51 ± 0.00", "2.30 ± 0.00", "-0.65 ± 0.00",
         "-5.87 ± 0.05", "2.75 ± 0.01", "1.70 ± 0.00", "1.75 ± 0.00"]
      gp:
        ["2.37 ± 0.24", "3.03 ± 0.11", "0.66 ± 0.17", "-0.11 ± 0.03",
         "-0.98 ± 0.02", "3.81 ± 0.05", "0.95 ± 0.06", "0.10 ± 0.26"]
      gamlss:
        ["2.73 ± 0.56", "3.24 ± 0.08", "1.24 ± 0.86", "-0.26 ± 0.02",
         "-5.56 ± 0.07", "2.86 ± 0.04", "0.97 ± 0.09", "0.80 ± 0.56"]
      distforest:
        ["2.67 ± 0.08", "3.38 ± 0.05", "1.53 ± 0.14", "-0.40 ± 0.01",
         "-4.84 ± 0.01", "2.68 ± 0.05", "1.05 ± 0.15", "2.94 ± 0.09"]

  7:
    title: Anchor-MoE with one part removed
    metric: rmse
    spread: se
    models_in: columns
    rows: [anchor-moe, anchor-moe/no-anchor, anchor-moe/no-router, anchor-moe/no-calibration,
           anchor-moe/anchor-alone]
    published:
      anchor-moe:
        ["3.01 ± 0.14", "4.45 ± 0.16", "0.47 ± 0.02", "0.07 ± 0.00", "0.00 ± 0.00",
         "3.21 ± 0.05", "4.41 ± 0.02", "0.62 ± 0.01", "0.62 ± 0.06"]
      anchor-moe/no-anchor:
        ["4.14 ± 0.28", "7.75 ± 0.15", "1.48 ± 0.13", "0.11 ± 0.00", "0.00 ± 0.00",
         "4.01 ± 0.04", "4.71 ± 0.03", "0.65 ± 0.01", "4.19 ± 0.33"]
      anchor-moe/no-router:
        ["2.88 ± 0.12", "4.44 ± 0.14", "1.23 ± 0.04", "0.15 ± 0.00", "0.00 ± 0.00",
         "3.22 ± 0.05", "4.42 ± 0.03", "0.62 ± 0.00", "0.62 ± 0.04"]
      anchor-moe/no-calibration:
        ["2.75 ± 0.10", "4.18 ± 0.12", "1.01 ± 0.03", "0.15 ± 0.00", "0.00 ± 0.00",
         "3.16 ± 0.05", "4.37 ± 0.02", "0.61 ± 0.00", "0.52 ± 0.04"]

# "The notebooks" are the authors' own, with their saved outputs, at
# github.com/BaozhuoSU/Probabilistic_Regression (August 2025).
notes:
  - kind: correction
    rows: [anchor-moe]
    tables: [4a, 6]
    unit: nll_z
    evidence: >
      The paper scores Anchor-MoE on the standardised target, and quotes the baselines in original
      units. Adding the log of the target's standard deviation converts its score to original units.
  - kind: correction
    rows: [anchor-moe]
    datasets: [energy]
    tables: [4a, 5, 6]
    figure: -1.68 ± 0.03
    evidence: The printed standard error is 0.2, where the authors' notebook gives 0.0265.
  - kind: correction
    rows: [ngboost]
    datasets: [protein, wine-red]
    tables: [4a]
    unit: nll_z
    evidence: >
      The authors' notebooks score NGBoost on the standardised target for Protein and Wine. They
      keep all 2,000 stages at rate 0.05, as we do here, and so overfit the spread. NGBoost's own
      recipe, which stops by validation NLL, gives us 2.90 on Protein and 0.94 on Wine.
  - kind: erratum
    rows: [ngboost]
    datasets: [protein, wine-red]
    evidence: >
      The caption credits NGBoost's figures to Duan et al., but these are the output of the authors'
      own notebook. Duan et al. report an NLL of 2.81 and an RMSE of 4.33 on all of Protein, and 0.91
      and 0.63 on Wine, as quoted in Wasserstein Gradient Boosting (2024).
  - kind: erratum
    rows: [ngboost]
    datasets: [energy]
    tables: [4a]
    evidence: >
      The printed NLL repeats the RMSE of Table 4b. Duan et al. report an NLL of 0.60 ± 0.45, as
      quoted in Wasserstein Gradient Boosting (2024).
  - kind: erratum
    rows: [anchor-moe]
    datasets: [kin8nm]
    evidence: >
      In the authors' notebook these figures come from another model, which has no anchor: 20 ridge
      experts on 4,096 random Fourier features, gated by k-means. The paper's runs without the
      router or the calibration suggest an RMSE near 0.15 for Anchor-MoE itself.
  - kind: erratum
    rows: [anchor-moe/no-router, anchor-moe/no-calibration]
    datasets: [energy]
    evidence: >
      The authors' notebooks predict the cooling load in the runs without the router or the
      calibration, and the heating load in the others. That change of target is the gain which Table
      7's caption credits to calibration.
  - kind: erratum
    rows: [anchor-moe/no-router, anchor-moe/no-calibration]
    datasets: [naval]
    evidence: >
      The authors' notebooks predict the turbine's decay in the runs without the router or the
      calibration, and use the usual target, the compressor's decay, as a feature.
  - kind: correction
    rows: [anchor-moe/no-anchor]
    datasets: [naval]
    tables: [5]
    figure: -0.61 ± 0.05
    evidence: >
      The printed figure is the output of the run without the router. The authors' notebook for the
      run without the anchor gives -0.61 ± 0.05.
  - kind: known gap
    rows: [anchor-moe/no-anchor]
    datasets: [naval]
    tables: [5]
    evidence: >
      We score worse than the notebook: five of our splits score above 0, and none of theirs does.
      The recipe keeps its last epoch, and training has not settled by then. In the last 40 epochs
      of one fit, the NLL of training rows swung between -1.15 and 0.57. Seed 1 gives -0.43 ± 0.08.
      Whether chance explains the whole gap is not known.
  - kind: known gap
    rows: [gp]
    datasets: [kin8nm, naval, power]
    evidence: >
      We score far better than the quoted figures, even on a reduced budget, and did not find the
      cause. A Gaussian process conditioned on only 2,000 rows of the first split scores -1.11 on
      Kin8nm and 2.92 on Power, and on Naval even a constant Normal scores -2.78.
  - kind: known gap
    rows: [concrete-dropout]
    datasets: [wine-red]
    evidence: >
      The quoted figure is worse than the 1.20 of a constant Normal, although the RMSE published
      with it, 0.62, is as good as any other model's.
  - kind: known gap
    rows: [ngboost]
    datasets: [concrete]
    tables: [4b]
    evidence: >
      We choose the number of stages by validation NLL, which stops near half way. Choosing it by
      squared error, as the script of NGBoost's authors has done since 2020, keeps nearly all 5,000
      and gives RMSE 5.00 and NLL 3.09, both within the tolerance.
  - kind: known gap
    rows: [ngboost]
    datasets: [yacht]
    evidence: >
      We score worse than the quoted figures, and did not find the cause. The original library gives
      the same scores as ours. We came no closer with its line search of 2019, with stages chosen by
      squared error, or with three other sets of splits.
  - kind: known gap
    rows: [ngboost]
    datasets: [kin8nm]
    evidence: >
      We score worse than the quoted figures, and did not find the cause. The original library gives
      our scores on the first split, and a rate of 0.04 comes no closer. On the first three splits,
      trees of depth 4 in place of 3 move the NLL from -0.42 to -0.46, and the RMSE from 0.173 to
      0.163. One possible cause is that until February 2020 the default rate of NGBoost's script was
      0.02. With stages chosen by RMSE, that gives the printed RMSE (0.159 on the first five
      splits), but an NLL of -0.36.
  - kind: known gap
    rows: [ngboost]
    datasets: [naval]
    tables: [4a]
    evidence: >
      Every split is still improving when its 2,000 stages at a learning rate of 0.01 run out. On
      the first two splits, where we score -4.91, a rate of 0.02 gives -5.22 and one of 0.04 gives
      -5.35.
  - kind: known gap
    rows: [deep-ensemble]
    datasets: [naval]
    evidence: >
      We score slightly worse than the quoted figure. The source's learning rate of 0.1 diverges
      here, in plain PyTorch too. Every split chooses 0.003, the smallest rate in our grid, without
      which we score -3.35.
  - kind: known gap
    rows: [gamlss]
    datasets: [concrete, yacht]
    evidence: >
      Our P-splines score better than the quoted figures. Cubics without inner knots give 3.24 ±
      0.07 on Concrete and 0.65 ± 0.42 on Yacht, so the quoted model was probably less flexible.
  - kind: known gap
    rows: [gamlss]
    datasets: [boston]
    evidence: >
      Two splits score 19 and 11, and the median is 2.58. With the smoothing weights held at 10,000
      and 100,000, not chosen on the few validation rows, the mean is 2.70 ± 0.37.
  - kind: known gap
    rows: [distforest]
    datasets: [energy]
    evidence: >
      We try three of the eight features at a node, the default of the R package. Trying four gives
      1.50. The quoted run's settings are not published.
  - kind: known gap
    rows: [distforest]
    datasets: [wine-red]
    evidence: >
      We score better than the quoted figure, and did not find the cause. We came no closer with 200
      trees, with every feature tried at each node, or with smaller leaves.
  - kind: known gap
    rows: [concrete-dropout]
    datasets: [boston, concrete, energy, kin8nm, yacht]
    evidence: >
      We score better than the quoted figures, which imply far too wide a spread. On Boston,
      Concrete, Energy, Kin8nm and Yacht the RMSEs published with them are 2.65, 4.46, 0.46, 0.07 and
      0.57. A Normal with those errors needs a spread of 5.4, 12.5, 4.0, 0.20 and 2.2 to score as badly
      as quoted.
  - kind: known gap
    rows: [concrete-dropout]
    datasets: [naval]
    evidence: >
      We score better than the quoted figure, and did not find the cause. On this noiseless
      simulation the error swings tenfold from epoch to epoch, so the score depends on which epoch
      is kept. We choose it by its likelihood, and the authors' rule is not known.
  - kind: known gap
    rows: [anchor-moe/no-router]
    datasets: [boston]
    tables: [5]
    evidence: >
      One split scores 5.9, and the other 19 average 0.49. Seeds 1 and 2 have no such split, and
      give 0.58 and 0.51. The shipped result uses seed 0, as all the others do.
  - kind: known gap
    rows: [gamlss]
    datasets: [naval]
    evidence: >
      We score far better than the quoted figure, as splines fit this noiseless simulation almost
      exactly. On the first three splits, scikit-learn's additive splines reach an RMSE below 0.0001
      too, and cubics without inner knots score -6.9. The quoted model was probably
      less flexible still.
  - kind: known gap
    rows: [distforest]
    datasets: [naval]
    evidence: >
      We try four of the 16 features at a node, the default of the R package. On the first two splits,
      trying five moves the NLL from -4.77 to -4.84.
  - kind: known gap
    rows: [anchor-moe/no-anchor]
    datasets: [energy]
    tables: [5]
    evidence: >
      One split scores 0.33, and the other 19 average -1.23. Seeds 1 and 2 have no such split, and
      give -1.28 and -1.30. The shipped result uses seed 0, as all the others do.
  - kind: known gap
    rows: [anchor-moe/no-anchor]
    datasets: [kin8nm]
    tables: [5]
    evidence: >
      The authors' notebook read 8,785 rows, where Kin8nm has 8,192, and their file is not published.
      If the extra rows are repeats, some test rows were trained on: repeating our last 593 rows gives
      0.73 over ten splits. Seed 1 on the true rows gives 0.79 over five.

# Places and words are those of the manuscript under review. It calls Boston "Housing".
claims:
  - statement: Anchor-MoE's NLL is at or below NGBoost's, where not conceded
    table: 4a
    row: anchor-moe
    no_worse_than: [ngboost]
    datasets: [concrete, energy, power, protein, wine-red, yacht]
    quotes:
      Abstract: matches or surpasses strong baselines in RMSE and NLL
    concessions:
      Section 5: in Housing, Kin8nm, and Naval, the advantage in likelihood narrows or can reverse
    remark: On Protein and Wine the rival is the authors' NGBoost without stopping, which overfits.
  - statement: Anchor-MoE's gain in NLL follows heteroscedasticity
    table: 4a
    row: anchor-moe
    gain_over: ngboost
    grows_with:  # The R² of Table 3, which has no row for Power.
      {yacht: 0.117072, energy: 0.047926, protein: 0.046301, concrete: 0.041329, wine-red: 0.034424,
       boston: 0.015865, kin8nm: 0.015179, naval: 0.004240}
    quotes:
      Section 5: the alignment between heteroscedasticity diagnostics and empirical gains
    remark: The order is that of Table 3's R², and gains are over NGBoost, the primary baseline.
  - statement: Anchor-MoE's gain in NLL is clearest on Yacht
    table: 4a
    row: anchor-moe
    gain_over: ngboost
    largest_on: yacht
    quotes:
      Section 5: >
        Datasets with strong input dependent noise such as Yacht … are exactly where Anchor-MoE
        delivers the clearest improvements
  - statement: Anchor-MoE's RMSE is at or below NGBoost's
    table: 4b
    row: anchor-moe
    no_worse_than: [ngboost]
    quotes:
      Abstract: matches or surpasses strong baselines in RMSE and NLL
      Table 4b: Anchor-MoE offers results comparable to NGBoost
  - statement: Removing the anchor can hurt the NLL
    table: 5
    row: anchor-moe
    beats: [anchor-moe/no-anchor]
    at_least: 1
    quotes:
      Section 5: Removing the anchor … can reduce likelihood quality
  - statement: Removing the router consistently hurts the NLL
    table: 5
    row: anchor-moe
    beats: [anchor-moe/no-router]
    quotes:
      Section 5: >
        Disabling the router … consistently hurts likelihood and sometimes point accuracy on complex
        data
  - statement: Anchor-MoE has the lowest NLL of the seven on several datasets
    table: 6
    row: anchor-moe
    beats: [mc-dropout, deep-ensemble, concrete-dropout, gp, gamlss, distforest]
    at_least: 3
    quotes:
      Abstract: achieving state-of-the-art probabilistic results on several datasets
    concessions:
      Section 5: in Housing, Kin8nm, and Naval, the advantage in likelihood narrows or can reverse
    remark: We take several to mean three or more.
  - statement: Removing the calibration worsens the RMSE
    table: 7
    row: anchor-moe
    beats: [anchor-moe/no-calibration]
    quotes:
      Section 5: Removing mean calibration increases bias and worsens root mean squared error
    concessions:
      Table 7: >
        Calibration can reduce RMSE significantly on Energy dataset, although it slightly increase
        RMSE on others
    remark: >
      As in the authors' notebooks, the run without calibration also trains on the calibration rows.
