"""What a page says around its list: counts, caps and messages."""
