"""From a page's snapshot to its forms and their schema trees."""
