"""Regression trees and their ensembles."""
