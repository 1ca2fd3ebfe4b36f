"""People at the table: full-screen, or line by line."""
