"""What makes a party of the game: the match, the monkey, the host, the slow replay, records."""
