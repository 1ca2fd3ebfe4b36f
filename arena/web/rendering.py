"""The site's templates."""

from functools import cache
from typing import Any

from fastapi.responses import HTMLResponse, RedirectResponse

from arena.tabletop.templating import environment

TEMPLATES = environment("web/templates")


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(template).render(**values), status)


def see(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)


@cache
def macros(template: str) -> Any:
    return TEMPLATES.get_template(template).module
