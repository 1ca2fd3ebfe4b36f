"""Tables on the site, and reviews."""
