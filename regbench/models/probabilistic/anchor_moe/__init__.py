"""Anchor-MoE: a point model's forecast, turned into a density by a sparse mixture of experts."""
