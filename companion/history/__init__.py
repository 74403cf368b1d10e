"""Games once they are played: their summaries, and the files that they are exported as."""
