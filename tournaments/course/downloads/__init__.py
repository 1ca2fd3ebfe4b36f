"""A class's work as a course's site hands it over: whose each file is, and what makes one entry."""
