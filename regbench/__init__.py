"""Reruns the tables of regression papers and says whether the numbers come back."""
