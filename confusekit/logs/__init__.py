"""Reads what people said and what a recogniser heard."""
