"""Run inside a site's shell. Prints all that its API shows the operator, by address."""

import json

from django.test import Client
from django.utils import timezone

from league.models import Account


def everything():
    client, shown = Client(HTTP_HOST="localhost"), {}
    client.force_login(Account.objects.filter(is_superuser=True).first())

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
