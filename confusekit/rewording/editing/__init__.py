"""Edits the words of grammar files, and nothing else in them."""
