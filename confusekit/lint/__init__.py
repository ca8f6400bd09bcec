"""The lint: which findings fail a build, and which are known or accepted."""
