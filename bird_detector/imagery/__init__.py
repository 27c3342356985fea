"""Pixels in: windows of orthomosaics and plain images."""
