"""MMOIST: two labs race to an Impact Factor of 30."""
