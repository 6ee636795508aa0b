"""The pages of a run as WARC, and reading them again with no network."""
