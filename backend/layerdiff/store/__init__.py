"""The project store: what a team keeps between runs, on SQLite or PostgreSQL."""
