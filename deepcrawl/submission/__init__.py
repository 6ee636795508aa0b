"""From a filled form to the request that a browser would send."""
