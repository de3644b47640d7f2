# Su and Qu (arXiv 2508.16802), Table 8. The settings are those of its caption, or else the shapes
# that give its counts: there "k" is the number of experts, each of one Gaussian, with no router.
dataset: housing
rows:
  - label: Anchor-MoE 1
    model: anchor-moe
    settings:
      <<: &trunk {components: 1, router: false, anchor_stages: 200, anchor_depth: 2}
      latent_dim: 2
      experts: 1
      active_experts: 1
      width: 4
    printed: {operations: 80, parameters: 94, seconds: 12.5, throughput: 337575.1}
  - label: Anchor-MoE 2
    model: anchor-moe
    settings: {<<: *trunk, latent_dim: 4, experts: 3, active_experts: 3, width: 8}
    printed: {operations: 504, parameters: 574, seconds: 19.9, throughput: 295165.4}
  - label: Anchor-MoE 3
    model: anchor-moe
    settings: {<<: *trunk, latent_dim: 8, experts: 6, active_experts: 6, width: 16}
    printed: {operations: 2712, parameters: 2972, seconds: 24.8, throughput: 193002.2}
  - label: NGBoost
    model: ngboost
    settings: {n_estimators: 300, validation_fraction: 0.0}
    printed: {operations: 1800, parameters: 2400, seconds: 40.3, throughput: 17143.8}
  - label: MC dropout
    model: mc-dropout
    settings: {width: 128, layers: 2, passes: 10}
    printed: {operations: 17664, parameters: 17922, seconds: 16.8, throughput: 120482.7}
  - label: Deep ensemble
    model: deep-ensemble
    settings: {members: 3, width: 96, layers: 2, learning_rate: 0.01}
    printed: {operations: 30528, parameters: 31110, seconds: 43.4, throughput: 15275.6}
  - label: DistForest
    model: distforest
    settings: {}
    printed: {operations: 19034, parameters: 2403901, seconds: 34.8, throughput: 12617.6}
  - label: Gaussian process
    model: gp
    settings: {max_exact_rows: 3000}
    most_rows: 3000
    printed: {operations: 18000000, parameters: 11, seconds: 170.2, throughput: 3193.3}
