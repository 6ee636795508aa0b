"""The tree of fields, the tree of texts, and their merge into the schema tree."""
