"""The table as a page on this machine. It shows news and sends commands, and holds no rules."""
