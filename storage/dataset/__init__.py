"""The Parquet dataset: which articles it holds, and how they get in and out. docs/dataset.md explains the protocol."""
