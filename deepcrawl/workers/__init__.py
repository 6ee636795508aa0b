"""Sites taken from a queue by workers on many machines."""
