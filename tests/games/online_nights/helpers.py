from dataclasses import replace

from django.test import Client

from games.models import OnlineMove, Room
from games.online_nights import keys, lobby, progress, runner
from games.rooms import delays, moves, seat_cookie
from games.rooms.room_state import StoredMove
from league.accounts.access import browsers
from league.joining import devices
from league.models import Device, Night
from league.nights import services as nights
from league.nights.attendance import services as attendance


def planned(league, players, **set_up):
    usual = {"venue": "online", "ending": "rounds", "round_count": 1, "deals_a_stage": 1}
    set_up = replace(nights.SetUp.for_tonight(league), **usual | set_up)
    night = nights.create(league=league, set_up=set_up, carry_over=False)
    attendance.tick(night=night, players=players)
    return night


def under_way(league, players, **set_up):
    """A started night, and each player's screen by their initial."""
    night = planned(league, players, **set_up)
    screens = {player.name[0]: Screen.in_the_lobby(night, player) for player in players}
    lobby.start(night=night)
    return night, screens


class Screen:
    """One player's browser at an online night."""

    def __init__(self, night, player=None, account=None):
        self.path, self.player, self.client = f"/play/night/{night.pk}/", player, Client()
        if player:
            self.client.get(player.personal_link())
        if account:
            self.client.force_login(account)

    @classmethod
    def in_the_lobby(cls, night, player):
        """Just as `Screen(night, player).open()` leaves it, but with no pages to make."""
        screen, secret = cls(night), f"phone-{night.pk}-{player.pk}"
        browser = devices.Browser(browsers._digest(secret), description="")
        proof = {"proof": Device.Proof.OWN_LINK, "link": player.token}
        key = keys.take(
            night=night, device=devices.sign_in(player=player, browser=browser, **proof)
        )
        screen.client.cookies.load({browsers.COOKIE: secret, seat_cookie.NIGHT_NAME: key.key})
        screen.player = player
        return screen

    def open(self):
        assert self.client.get(self.path).status_code == 200
        return self

    def view(self, **query):
        return self.client.get(f"{self.path}state/", query).json()

    def words(self):
        return " ".join(" ".join(map(str, self.view()["night"].values())).split())

    def press(self, action, route="actions/", **fields):
        headers = {"Accept": "application/json"}
        return self.client.post(self.path + route, {"do": action, **fields}, headers=headers)

    def control(self, action, **fields):
        return self.press(action, "controls/press/", **fields)

    def act(self, action, **fields):
        return self.client.post(f"{self.view()['address']}actions/", {"do": action, **fields})

    def move(self):
        view = self.view()
        fields = {"deal": view["deal"], "ply": view["ply"], "move": view["legal_moves"][0]}
        return self.client.post(f"{view['address']}moves/", fields)


def on_turn(screens):
    views = ((each, each.view()) for each in screens.values())
    return next(each for each, view in views if view.get("me") and view["seat"] == view["turn"])


def rooms_of(night):
    return list(Room.objects.filter(round=night.current_round()).order_by("table__number"))


def step(night, clock, seconds=0):
    clock.passes(seconds)
    runner.advance(Night.objects.get(pk=night.pk))
    night.refresh_from_db()


def finish(room):
    """Play the deal to its end in one go. People make their first legal move."""
    start = state = moves.read_and_catch_up(room.code)
    while state.turn is not None:
        due = moves.next_due(state, delays.now())
        position = state.after_offers.position
        move = position.suggestion(due.bot) if due.by else state.legal_moves(state.turn)[0]
        by = due.by or OnlineMove.By.PARTICIPANT
        state = moves._with_move(state, StoredMove(state.turn, move, by, delays.now()))
    moves._store(start, state)


def finish_deals(night):
    for deal in progress.deals_under_way(night.current_round()):
        finish(deal.room)


def play_out(night, clock, until=lambda: False):
    for _ in range(100):
        if night.is_closed or until():
            return
        finish_deals(night)
        step(night, clock, runner.SECONDS_BETWEEN_ROUNDS)
    raise AssertionError("The night does not end.")
