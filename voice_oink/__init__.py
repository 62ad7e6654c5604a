"""Voice Oink: the reaction card game Oink!, played by shouting at a laptop."""
