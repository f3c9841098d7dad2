"""Speed and memory against the papers' way of running the same weights; see docs/performance.md."""
