"""Enrolled voices: who made a sound, and which of their own sounds it was."""
