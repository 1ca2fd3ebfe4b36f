"""The one Jinja set-up, in which users' text stays text."""

import re

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from arena.views.axes import Axis
from arena.views.words import figure
from engine.display import text_of
from engine.words import capital, printable
from tournaments.schedule.seating import SEATINGS

AMOUNT = re.compile(r"\b\d+ [A-Z]{2}\b")


def bold_amounts(text: str) -> Markup:
    """Make each amount in a card's text stand out, such as "3 IF"."""
    return Markup(AMOUNT.sub(r"<b>\g<0></b>", str(escape(printable(text)))))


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
        Axis=Axis,
        bold_amounts=bold_amounts,
        capital=capital,
        figure=figure,
        text_of=text_of,
        SEATINGS=SEATINGS,
    )
    return found
