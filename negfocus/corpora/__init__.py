"""Readers of labelled corpora. Each turns one format into `Example`s."""

from pathlib import Path

PACKAGED = Path(__file__).parent / "data"  # the project's own labels
