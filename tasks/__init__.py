"""Thin Prefect tasks, each one step on one shard."""
