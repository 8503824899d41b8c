from django.test import Client

from games.models import Sitter
from games.play import dealing, moves, opening, pace, scene, seating, telling
from league.common.names import Name


def room_with(*people, **options):
    """Each is a name or a player. Bots do not pause, unless a pace is given."""
    room = opening.open_room(**{"pace": "instant"} | options)
    return room, *(
        seating.sit(room=room, who=Name(who) if isinstance(who, str) else who) for who in people
    )


def seen_by(sitter):
    """The table, as their page is told it."""
    now = moves.look(sitter.room.code)
    return telling.to_page(now, now.setting.holder_of(sitter.key), pace.now())


def make(sitter, move=None):
    """Their first legal move, unless one is given."""
    view = seen_by(sitter)
    move = move or view["legal_moves"][0]
    return send(sitter, view["deal"], view["ply"], move)


def send(sitter, deal, ply, move):
    now = scene.read(sitter.room.code)
    return moves.play(scene=now, sitter=sitter, deal=deal, ply=ply, move=move)


def on_turn(room):
    now = moves.look(room.code)
    return None if now.turn is None else now.setting.lineup[now.turn]


def play_until(room, condition=lambda: False):
    while (sitter := on_turn(room)) and not condition():
        make(sitter)


def play_a_deal(sitter):
    """Returns the sitters, in the order of getting away, with the loser last."""
    dealing.deal(by=sitter)
    play_until(sitter.room)
    return finishers(sitter.room)


def finishers(room):
    setting = scene.read(room.code).setting
    return [setting.lineup[seat] for seat in setting.deal.finishers]


def seated(room):
    return [
        str(each) for each in Sitter.objects.filter(room=room).exclude(seat=None).order_by("seat")
    ]


def browser_of(sitter):
    client = Client()
    client.cookies["getaway_seat"] = sitter.key
    return client


class Phone:
    """A browser at one room. Like a real one, it keeps whichever key it is given."""

    def __init__(self, room, *, link_of=None, account=None):
        self.path, self.client = room.get_absolute_url(), Client()
        if link_of:
            self.client.get(link_of.personal_link())
        if account:
            self.client.force_login(account)

    def sit(self, name=""):
        response = self.client.post(self.path, {"name": name})
        assert response.status_code == 302, response.text
        return self

    @property
    def sitter(self):
        return Sitter.objects.get(key=self.client.cookies["getaway_seat"].value)

    def get(self, route=""):
        return self.client.get(self.path + route)

    def view(self):
        return self.get("state/").json()

    def act(self, action, **fields):
        return self.client.post(f"{self.path}actions/", {"do": action, **fields})


class Program:
    """Sits down by the API, unless it has no name."""

    def __init__(self, code, name=None):
        self.path, self.client = f"/api/v1/rooms/{code}/", Client()
        if name:
            answer = self.post("seats/", name=name).json()
            self.seat, self.client = answer["seat"], Client(headers={"X-Seat-Key": answer["key"]})

    def post(self, route, **body):
        return self.client.post(self.path + route, body, "application/json")

    def get(self, route=""):
        return self.client.get(self.path + route)

    def view(self):
        return self.get().json()

    def move(self, view, move):
        return self.post("moves/", deal=view["deal"], ply=view["ply"], move=move)


def api_room(client=None, **body):
    answer = (client or Client()).post("/api/v1/rooms/", body, "application/json")
    assert answer.status_code == 201, answer.text
    return answer.json()["code"]
