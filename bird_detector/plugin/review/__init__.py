"""The review panel: a gallery beside the map, from first labels to a corrected count."""
