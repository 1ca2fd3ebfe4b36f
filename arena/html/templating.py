"""The one Jinja set-up, in which users' text stays text."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from engine.words import printable


def environment(*folders: str) -> Environment:
    """Return an environment for the templates in these folders of `arena`, and the boards' own."""
    loaders = [PackageLoader("arena", each) for each in (*folders, "html/tabletop/templates")]
    return Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
