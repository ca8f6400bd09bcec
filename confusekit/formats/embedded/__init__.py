"""Recognisers that run on a device."""
