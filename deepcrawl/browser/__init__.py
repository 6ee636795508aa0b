"""Chromium: finding it, leasing its pages, waiting on them and reading them."""
