"""Schemathesis sends every operation requests that fit its schema, and requests that do not."""

import json
import os
import re
from functools import cache
from urllib.parse import urlencode

import pytest
import schemathesis
from django.db import transaction
from django.urls import resolve, reverse
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests import world as worlds
from tests.api.conftest import Script

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

EXAMPLES_AN_OPERATION = int(os.environ.get("TEST_API_EXAMPLES", 6))
METHODS = ["get", "post", "patch", "delete"]


@cache
def operations():
    written = SchemaGenerator().get_schema(public=True)
    schema = schemathesis.openapi.from_dict(json.loads(json.dumps(written)))
    return [result.ok() for result in schema.get_all_operations()]


@pytest.fixture(scope="module")
def world(module_db):
    with module_db():
        return worlds.build()


# PostgreSQL refuses values that SQLite stores, such as text that is too long or holds a NUL.
@pytest.mark.postgres
@pytest.mark.parametrize("method", METHODS)
def test_no_request_gets_a_server_error_or_an_answer_against_the_schema(world, method, subtests):
    assert {operation.method for operation in operations()} == set(METHODS)
    for operation in operations():
        if operation.method == method:
            with subtests.test(operation.label):
                try_examples(operation, world)


def real_address(operation, world):
    """Made-up addresses would all be 404."""
    path = operation.path.replace("{uuid}", "0" * 32).replace("reports/{id}", f"reports/{'0' * 32}")
    match = resolve(re.sub("{.*?}", "1", path))
    return reverse(
        match.view_name, kwargs=worlds.arguments_for(world, match.view_name, match.kwargs)
    )


def try_examples(operation, world):
    client, path = Script(world.api_token).client, real_address(operation, world)
    real_ids = {
        "night": world.night.pk,
        "loser": world.family["A"].pk,
        "bots": ["random", "steady"],
    }
    # The address is fixed, so with no body and no query there is only one request to send.
    takes_input = bool(operation.body or operation.query)
    modes = GenerationMode if takes_input else [GenerationMode.POSITIVE]
    unused = {each.name: "1" for each in operation.path_parameters}
    cases = st.one_of(
        [operation.as_strategy(generation_mode=mode, path_parameters=unused) for mode in modes]
    )

    @seed(1)
    @settings(
        max_examples=EXAMPLES_AN_OPERATION if takes_input else 1,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.booleans())
    def check(case, has_real_ids):
        sent = case.as_transport_kwargs(base_url="http://testserver")
        body = sent.get("json")
        if has_real_ids and isinstance(body, dict):
            body = {key: real_ids.get(key, value) for key, value in body.items()}
        with transaction.atomic():
            response = client.generic(
                operation.method.upper(),
                path,
                json.dumps(body),
                "application/json",
                QUERY_STRING=urlencode(sent.get("params") or {}, doseq=True, errors="replace"),
            )
            transaction.set_rollback(True)
        assert response.status_code < 500
        headers = {name.lower(): [value] for name, value in response.items()}
        answer = schemathesis.Response(
            response.status_code, headers, response.content, None, 0, False
        )
        operation.validate_response(answer, case=case)

    check()
