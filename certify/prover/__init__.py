"""The search for proofs. Nothing here is trusted: the checker replays what it finds."""
