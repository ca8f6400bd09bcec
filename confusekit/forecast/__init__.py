"""Expected errors: P(said) times P(heard | said), summed over a cause."""
