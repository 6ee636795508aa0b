"""Draining through a text box, by prefixes or by keywords."""
