"""Tries a grammar on a real recogniser, with synthetic or recorded speech."""
