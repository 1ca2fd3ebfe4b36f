"""The site's templates."""

from functools import cache
from typing import Any

from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup

from arena.html.templating import environment
from arena.service.keys import new_key
from arena.web.core.repeats import KEY_FIELD


def once() -> Markup:
    """Return the field that has a form take effect once."""
    return Markup('<input type="hidden" name="{}" value="{}">').format(KEY_FIELD, new_key())


TEMPLATES = environment("web/core/templates", "web/play/templates", "web/contest/templates")
TEMPLATES.globals["once"] = once


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(template).render(**values), status)


def redirect(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)


@cache
def macros(template: str) -> Any:
    return TEMPLATES.get_template(template).module
