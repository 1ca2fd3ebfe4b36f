"""Results as Rich renderables, and as JSON documents."""
