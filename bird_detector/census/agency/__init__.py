"""What an agency receives: its terms, the season's tables, and each format."""
