"""The one Jinja set-up, in which users' text stays text."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from arena.views.axes import Axis
from arena.views.words import figure
from engine.display import text_of
from engine.words import capital, printable
from tournaments.schedule.seating import SEATINGS


def environment(*folders: str) -> Environment:
    """Return an environment for the templates in these folders of `arena`, and the boards' own."""
    loaders = [PackageLoader("arena", each) for each in (*folders, "html/tabletop/templates")]
    found = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    found.globals.update(
        Axis=Axis, capital=capital, figure=figure, text_of=text_of, SEATINGS=SEATINGS
    )
    return found
