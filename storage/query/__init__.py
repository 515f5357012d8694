"""SQL over a dataset."""
