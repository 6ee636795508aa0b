"""Get the database behind a site's search forms."""
