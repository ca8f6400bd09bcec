"""Better wordings: for a new command, for a wake word, and for a whole vocabulary."""
