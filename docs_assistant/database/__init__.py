"""The one database that holds sessions, state and memory: SQLite or PostgreSQL."""
