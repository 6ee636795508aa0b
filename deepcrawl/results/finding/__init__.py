"""Finding the list of records on a page, and where each record begins and ends."""
