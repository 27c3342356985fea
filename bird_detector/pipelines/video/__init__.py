"""Birds in flight: finding them in frames, tracking them, and writing the results as they come."""
