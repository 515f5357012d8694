"""Bytes: corpus readers, the Parquet dataset, the record of finished work and the model registry."""
