"""The language model at the site's tables."""
