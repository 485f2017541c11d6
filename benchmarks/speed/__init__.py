"""Speed and memory, each beside its baseline. docs/reference/performance.md gives the method."""
