"""What everyone on a database shares."""
