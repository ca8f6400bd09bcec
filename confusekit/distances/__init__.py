"""Phrases against phrases: lanes, lattices and DTW."""
