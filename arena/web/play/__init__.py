"""The pages and routes for playing: tables, replays, puzzles, workshops and printing."""
