"""Measurements, each beside its baseline. Run them from the checkout as `python -m benchmarks.NAME`."""
