"""Self-contained HTML files: reports, feedback, and cards to print."""

from arena.html.templating import environment

TEMPLATES = environment("html/reports")


def render(template: str, **values: object) -> str:
    return TEMPLATES.get_template(template).render(**values)
