"""Timings beside the fastest peers. Run them with `uv run python -m benchmarks`."""
