"""Pages of HTML that need nothing else."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.words import printable


def render(template: str, **values: object) -> str:
    pages = Environment(
        loader=PackageLoader("arena", "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return pages.get_template(template).render(**values)
