"""Getting a query's result pages: in the browser, over HTTP or as a script's data."""
