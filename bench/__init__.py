"""Benchmarks and fuzzing. See docs/performance.md."""
