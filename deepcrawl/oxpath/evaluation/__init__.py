"""Evaluating a bound wrapper on pages that someone else fetches."""
