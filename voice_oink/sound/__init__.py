"""Devices, audio files, one clock for all, and speech clips."""
