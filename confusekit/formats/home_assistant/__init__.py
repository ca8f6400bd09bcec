"""Home Assistant's sentences."""
