"""Reads grammars that are written in Python, by folding constants. No file is run or imported."""
