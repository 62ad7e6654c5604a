"""Makes the trained parts of hearing."""
