"""Scripts that espeak-ng reads wrongly, each with a reader of its own."""
