"""Turns whatever `predict_distribution` returns into a distribution that can be scored."""

from regbench.distributions.continuous import infinite_crps_reason
from regbench.distributions.histogram import Histogram
from regbench.distributions.recognition import as_distribution

__all__ = ["Histogram", "as_distribution", "infinite_crps_reason"]
