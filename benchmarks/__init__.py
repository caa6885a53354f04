"""Timings beside the fastest peers. Run them with `uv run --all-groups python -m benchmarks`."""
