"""Taking the actions of a wrapper: over HTTP where that is the same, else in Chromium."""
