"""The end of a course: marks, feedback, and entries that look alike."""
