"""The acceptor, its composition with the edit transducer, and shortest paths."""
