"""Finding a site's forms, or recalling them from an earlier run."""
