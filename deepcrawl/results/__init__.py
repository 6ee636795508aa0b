"""What a result page says: its records, its counts and its next step."""
