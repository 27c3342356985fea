"""Real exports, each made and run by its own library. They run in that library's environment, for ``exports``."""
