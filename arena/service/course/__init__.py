"""The end of a course: marks, feedback, reports, appeals, and entries that look alike."""
