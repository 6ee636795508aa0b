"""Which text labels which field."""
