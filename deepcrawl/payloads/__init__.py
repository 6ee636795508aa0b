"""Reading the answers to a page's own requests as the page would display them."""
