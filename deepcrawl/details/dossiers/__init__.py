"""What a record's own page says and offers: plain data in, plain data out."""
