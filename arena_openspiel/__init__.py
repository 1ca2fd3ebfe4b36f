"""OpenSpiel's turn-based games, as a plug-in: `--game openspiel:NAME`."""
