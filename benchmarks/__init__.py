"""Speed and memory, each of our paths beside its peer. Run `python -m benchmarks`."""
