"""The record of every run, in SQLite or PostgreSQL."""
