import json

import pytest
from django.core.serializers.json import DjangoJSONEncoder
from django.test import Client

from league.accounts import tokens


class Script:
    def __init__(self, secret):
        self.client = Client(headers={"Authorization": f"Bearer {secret}"})

    def __call__(self, line, body=None, status=(200, 201, 204)):
        """Such as `api("POST leagues/", {"name": "Ours"})`."""
        method, path = line.split()
        sent = "" if body is None else json.dumps(body, cls=DjangoJSONEncoder)
        response = self.client.generic(method, f"/api/v1/{path}", sent, "application/json")
        assert response.status_code in status, response.text
        return response.json() if response.content else None

    def refused(self, line, body=None):
        """The field at fault and why, from an answer that has the one shape of an error."""
        answer = self(line, body, status=range(400, 500))
        assert list(answer) == ["errors"]
        assert all(list(error) == ["field", "code", "message"] for error in answer["errors"])
        return answer["errors"][0]["field"], answer["errors"][0]["message"]


@pytest.fixture
def api(host):
    return Script(tokens.create(account=host, name="script"))
