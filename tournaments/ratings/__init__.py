"""What results show: tallies, Elo, intervals, sequential tests and standings. It is pure."""
