"""Pages over HTTP and in the browser, the Kleene-star loop, and the host policy."""
