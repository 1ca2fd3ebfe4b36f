"""A class: its roster, its hand-ins, its marks, and the search for copies."""
