"""The visual interface: a wrapper made by working a site and pointing at its records."""
