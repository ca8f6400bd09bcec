"""Speech-to-Phrase's sentences."""
