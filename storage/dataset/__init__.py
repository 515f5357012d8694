"""The Parquet dataset and its record of finished work. docs/operations.md explains the protocol."""
