"""A form's fields as the axes of a search space."""
