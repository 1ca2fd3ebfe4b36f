"""Who plays the games of a tournament or a ladder: worker processes, threads or a cluster."""
