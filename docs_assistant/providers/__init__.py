"""What is known of chat models and their providers without loading a client library."""
