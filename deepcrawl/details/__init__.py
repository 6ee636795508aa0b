"""Opening each record's own page, and fetching its documents."""
