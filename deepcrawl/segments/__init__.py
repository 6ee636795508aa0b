"""The two-layer hidden Markov model that cuts a form into query conditions."""
