"""Second step: go through the values of the required fields."""
