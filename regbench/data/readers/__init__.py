"""Reads text files, workbooks, Parquet and ARFF files as datasets."""
