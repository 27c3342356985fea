"""The ``photos`` tool: a flight's raw photos to birds, each counted once."""
