"""Plain text: repairing it, masking its secrets, and cutting it into words and sentences."""
