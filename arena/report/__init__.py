"""Self-contained HTML files: reports, feedback, and cards to print."""

from arena.tabletop.templating import environment


def render(template: str, **values: object) -> str:
    return environment("report").get_template(template).render(**values)
