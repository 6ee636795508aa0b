"""The bundled sample sites."""
