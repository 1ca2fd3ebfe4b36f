"""The site's templates."""

from functools import cache
from typing import Any

from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup

from arena.service.guests import new_key
from arena.tabletop.templating import environment
from arena.web.repeats import KEY_FIELD


def once() -> Markup:
    """Return the field that has a form take effect once."""
    return Markup('<input type="hidden" name="{}" value="{}">').format(KEY_FIELD, new_key())


TEMPLATES = environment("web/templates")
TEMPLATES.globals["once"] = once


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(template).render(**values), status)


def see(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)


@cache
def macros(template: str) -> Any:
    return TEMPLATES.get_template(template).module
