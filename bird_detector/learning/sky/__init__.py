"""Learning birds in flight from video: the networks, their crops, and the recipe of the bundled model."""
