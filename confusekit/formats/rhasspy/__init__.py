"""Rhasspy's sentences and slots."""
