"""Run inside a site's shell. Prints what the site shows the operator, or how it is stored."""

import json

from django.db import connection
from django.test import Client
from django.utils import timezone

from games.models import Room
from league.models import Account, League


def _operator():
    client = Client(HTTP_HOST="localhost", raise_request_exception=False)
    client.force_login(Account.objects.filter(is_superuser=True).first())
    return client


def pages(slug):
    """The status of each of a league's main pages."""
    client, league = _operator(), League.objects.get(slug=slug)
    home = league.get_absolute_url()
    paths = [home + each for each in ("", "luck/", "stories/", "nights/", "players/", "imports/")]
    paths += [f"{home}?season={season.pk}" for season in league.seasons.all()]
    rows = [*league.players.people(), *league.imports.all(), *Room.objects.all()]
    for night in league.nights.all():
        rows += [night, *night.tables.all()]
        paths.append(f"/tv/{night.tv_token}/")
    paths += [row.get_absolute_url() for row in rows]
    paths += [f"/me/{player.token}/" for player in league.players.active()]
    print(json.dumps({path: client.get(path, follow=True).status_code for path in paths}))


def everything():
    """All that the API gives."""
    client, shown = _operator(), {}

    def read(path):
        answer = client.get(f"/api/v1/{path}/?page_size=1000").json()
        shown[path] = answer.get("results", answer)
        return shown[path]

    with timezone.override("UTC"):
        for league in (f"leagues/{each['slug']}" for each in read("leagues")):
            for part in ("standings", "players", "seasons"):
                read(f"{league}/{part}")
            for deal in read(f"{league}/deals")[-20:]:
                read(f"{league}/deals/{deal['id']}/changes")
            for night in read(f"{league}/nights"):
                for part in ("attendance", "rounds", "tables", "wishes", "reports"):
                    read(f"{league}/nights/{night['id']}/{part}")
        read("schedules")
        for tournament in (f"tournaments/{each['id']}" for each in read("tournaments")):
            read(f"{tournament}/results")
            for replay in read(f"{tournament}/replays")[:2]:
                read(f"{tournament}/replays/{replay['number']}")
    print(json.dumps(shown))


def structure():
    """Each table's columns, indexes and constraints, without their order or generated names."""
    inspect, tables = connection.introspection, {}
    with connection.cursor() as cursor:
        for table in inspect.table_names():
            columns = [
                (each.name, each.type_code, each.display_size, each.null_ok, each.default)
                for each in inspect.get_table_description(cursor, table)
            ]
            constraints = inspect.get_constraints(cursor, table).values()
            tables[table] = sorted(map(str, [*columns, *constraints]))
    print(json.dumps(tables))
