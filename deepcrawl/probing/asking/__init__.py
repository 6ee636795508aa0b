"""How the strategies ask, and what they remember of the answers."""
