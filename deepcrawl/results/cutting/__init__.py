"""Cutting records into cells, and naming their columns."""
