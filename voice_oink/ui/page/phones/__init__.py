"""Phones at the table: a listener of their own, which serves their page and nothing else."""
