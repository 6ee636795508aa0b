"""Which forms are searches, and which are to be left alone."""
