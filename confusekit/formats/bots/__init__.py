"""Voice bots: intents with sample sentences, and slot types with synonyms."""
