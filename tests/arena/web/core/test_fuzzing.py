"""Schemathesis sends what the routes' description allows, and much that it does not."""

from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.control import SkipTest

from tests.arena.web.contests import STARTER

pytestmark = pytest.mark.slow


def test_no_route_for_programs_answers_5xx(host, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    member = host({"messages": "99999 per minute"}, paused=True, uploads_a_day=9999)
    prof = member("prof", organiser=True)
    prof.enter(STARTER)
    schema = schemathesis.openapi.from_dict(prof.read("openapi.json"))
    headers, statuses = {"Authorization": prof.headers["Authorization"]}, set()
    for operation in (each.ok() for each in schema.get_all_operations()):
        for mode in GenerationMode:

            @settings(
                max_examples=settings().max_examples // 3, suppress_health_check=list(HealthCheck)
            )
            @given(operation.as_strategy(generation_mode=mode))
            def send(case):
                response = case.call(member.site.url, headers=headers)
                statuses.add(response.status_code)
                case.validate_response(response, checks=[not_a_server_error])

            with suppress(Unsatisfiable, SkipTest):  # nothing wrong can be sent to some
                send()
    assert {200, 400, 404, 422} <= statuses
