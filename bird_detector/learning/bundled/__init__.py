"""The recipe of the bundled models. ``python -m bird_detector.learning.bundled`` reruns it."""
