"""One reader for each grammar format."""
