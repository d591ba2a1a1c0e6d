"""A team's database: PostgreSQL takes the connecting role as the user, and keeps members' rows apart."""
