"""Accuracy against labels. Nothing here needs PyTorch."""
