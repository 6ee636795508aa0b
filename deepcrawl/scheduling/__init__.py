"""Crawls that run at set times."""
