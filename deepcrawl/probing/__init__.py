"""Which queries to send, and how complete their answers are."""
