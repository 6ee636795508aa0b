"""The controls that lead to further or larger pages."""
