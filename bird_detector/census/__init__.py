"""Birds to answers: counts, colonies, change, exports and the report."""
