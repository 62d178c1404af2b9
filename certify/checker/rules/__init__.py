"""The proof rules. The manual proves each one."""
