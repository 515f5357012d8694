"""What flows run on: a Prefect server and a Dask cluster."""
