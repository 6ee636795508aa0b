"""OXPath as text and as a tree. Nothing here fetches."""
