"""Speed, memory and strength, each beside its target. Run `make bench`."""
