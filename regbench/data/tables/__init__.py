"""Tables as people save them: from a file's bytes to cells, then columns, then a dataset."""
