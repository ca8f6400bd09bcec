"""Logs, recordings and models as evidence, and calibration on them."""
