"""Each built-in game's boards, print kit and starter bot."""
