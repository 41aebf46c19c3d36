"""Speed measurements, each beside a fair baseline: `python -m benchmarks.NAME DATA`."""
