"""Reading cells as numbers, money, dates and times."""
