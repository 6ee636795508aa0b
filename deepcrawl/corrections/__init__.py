"""The user's recipe file: what it pins, and obeying it."""
