"""Scenes and the pytest plugin, for this project's tests and its users'."""
