"""Games added up, into sums whose size does not grow with them. Ratings are fitted to these."""
