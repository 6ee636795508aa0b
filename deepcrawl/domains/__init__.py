"""Subject profiles: one TOML file each."""
