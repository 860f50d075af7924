"""Benchmarks beside the peers. `python -m bench` writes the table in docs/benchmarks.md."""
