"""The site that `arena serve` opens: pages, live tables, and routes for programs."""
