"""What games show when they are looked into."""
