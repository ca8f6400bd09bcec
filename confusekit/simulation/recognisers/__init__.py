"""A module for each kind of recogniser."""
