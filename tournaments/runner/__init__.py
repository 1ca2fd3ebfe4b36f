"""Who plays a tournament's games: worker processes, threads or a cluster."""
