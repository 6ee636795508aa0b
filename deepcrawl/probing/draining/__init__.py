"""Third step: split each query that overflows, and check each that seems not to."""
