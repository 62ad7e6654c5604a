"""Blocks of samples in, timed calls out."""
