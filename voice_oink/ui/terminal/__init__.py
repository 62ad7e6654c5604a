"""The table as a terminal shows it."""
