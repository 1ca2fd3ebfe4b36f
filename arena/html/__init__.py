"""Results and games as HTML, for the site and for self-contained files."""
