"""The ``train`` tool: imagery and labels to a model with its card and its report."""
