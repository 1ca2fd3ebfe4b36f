"""Results as Rich renderables."""
