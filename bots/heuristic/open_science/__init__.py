"""Rules of thumb for Open Science. The weights were tuned by self-play, and rounded."""
