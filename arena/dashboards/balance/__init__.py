"""What a balance experiment shows."""
