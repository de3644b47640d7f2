"""Published tables as data, and verdicts against them."""
