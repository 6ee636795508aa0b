"""First step: find the widest query that the form answers."""
