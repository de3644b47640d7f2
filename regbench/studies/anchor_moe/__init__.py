"""The studies of the Anchor-MoE paper (Su and Qu, arXiv 2508.16802)."""
