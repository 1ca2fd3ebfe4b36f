"""Self-contained HTML files: reports, feedback, and cards to print."""

from arena.html.templating import environment


def render(template: str, **values: object) -> str:
    return environment("html/reports").get_template(template).render(**values)
