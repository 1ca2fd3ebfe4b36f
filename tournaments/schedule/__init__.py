"""What is to be played: tournaments, terms, formats, fixtures and seeds. It is pure."""
