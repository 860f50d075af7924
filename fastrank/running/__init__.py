"""Work in chunks: on threads, on worker processes or on Dask, with progress."""
