"""Talon's commands and lists."""
