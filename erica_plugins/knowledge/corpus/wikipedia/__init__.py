"""Wikipedia's dumps, markup and redirects."""
