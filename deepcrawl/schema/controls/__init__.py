"""From a page's tokens to its query interfaces, with their fields and texts."""
