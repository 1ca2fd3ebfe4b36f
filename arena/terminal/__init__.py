"""Results and games in a terminal, drawn with Rich and Textual."""
