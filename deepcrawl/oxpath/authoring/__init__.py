"""Writing wrappers from examples: for `deepcrawl wrapper` and `deepcrawl record`."""
