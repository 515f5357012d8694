"""Readers of labelled corpora. Each turns one format into `Example`s."""
