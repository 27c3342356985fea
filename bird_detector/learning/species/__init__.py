"""Species from a few labelled birds."""
