"""Dragonfly grammars and Caster rules."""
