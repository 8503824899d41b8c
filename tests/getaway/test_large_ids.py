"""No number is too large to be refused politely."""

import re

import pytest
from django.db import transaction

from league.models import Hand, Player
from tests import world as worlds
from tests.getaway.test_access import Visitor

pytestmark = [pytest.mark.django_db, pytest.mark.postgres]

HUGE = 2**63
NAMES = [
    "page",
    "night",
    "season",
    "table",
    "round",
    "player",
    "players",
    "loser",
    "source",
    "target",
    "other",
    "first",
    "second",
    "away",
    "number",
    "last_seen",
    "accounts",
    "league",
    "deal",
    "schedule",
    "tournament",
    "seat",
    "sitting_out",
]


def test_every_lookup_takes_an_id_that_is_too_large(family):
    assert Player.objects.get(pk__in=[HUGE, -HUGE - 1, family["A"].pk]) == family["A"]
    assert not Hand.objects.filter(player=HUGE)
    assert not Hand.objects.filter(player__in=[HUGE])


@pytest.mark.slow
def test_no_address_query_form_or_body_fails_on_one():
    visitor, failed = Visitor("operator", worlds.do_the_work_of_first_visits(worlds.build())), []

    def send(method, address, data, **options):
        client = visitor.script if address.startswith("/api/") else visitor.browser
        client.raise_request_exception = False
        with transaction.atomic():
            response = getattr(client, method)(address, data, **options)
            transaction.set_rollback(True)
        if response.status_code >= 500:
            failed.append((method, address, response.exc_info[1]))
        return response

    for route, parameters in worlds.routes():
        if route in ("logout", "api:schema", "api:tour"):
            continue
        address = visitor.address_of(route, parameters)
        answer = send("get", address, {})
        if route.startswith("api:"):
            allowed = set(answer.get("Allow", "").lower().split(", "))
            for name in ("page", "night", "season", "player") if "get" in allowed else ():
                send("get", address, {name: HUGE})
            for method in allowed & {"post", "patch"}:
                for name in ("table", "player", "loser", "night", "source"):
                    send(method, address, {name: HUGE}, content_type="application/json")
                send(method, address, {"players": [HUGE]}, content_type="application/json")
            continue
        page = answer.getvalue().decode(errors="replace")
        fields = dict.fromkeys([*NAMES, *re.findall(r'name="([\w-]+)"', page)], HUGE)
        send("get", address, fields)
        send("post", address, fields)
        for name in {"pk", "number", "round_pk", "wish_pk", "version"} & set(parameters):
            for method in ("get", "post"):
                send(method, visitor.address_of(route, parameters, **{name: HUGE}), {})
    assert failed == []
