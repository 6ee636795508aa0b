"""Fitting and measuring the models of form understanding, for `deepcrawl train`."""
