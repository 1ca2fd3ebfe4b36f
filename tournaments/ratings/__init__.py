"""Statistics of results. Pure: arrays in, figures out."""

from tournaments.ratings.elo import PRIOR, Ratings, Results, fit
from tournaments.ratings.means import Mean

__all__ = ["PRIOR", "Mean", "Ratings", "Results", "fit"]
