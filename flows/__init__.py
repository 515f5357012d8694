"""The Prefect flows, their Dask cluster, and the command line that starts them."""
