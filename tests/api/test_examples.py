"""Every route, sent just as the browsable API fills it in, on a new site."""

import json
import re
from functools import cache

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from games.bots import ladder
from games.competitions import entrants
from games.models import Competition, Replay, Tournament, Worker
from games.queue import workers
from games.rooms import dealing
from league.models import Account, Deal, League, Night, Player, Report
from league.nights.attendance import services as attendance
from league.nights.rounds import services as rounds
from league.results import corrections
from tests.games.helpers import play_everything
from tests.league.helpers import Phone, edit_night, lose, start_round
from tests.world import keep_record

SHEET = b"Date,Players,Loser\n2020-01-03,Anu;Bilal;Chandra,Anu\n"


@cache
def operations():
    return {
        operation["operationId"].removeprefix("leagues_"): (method, path, operation)
        for path, methods in SchemaGenerator().get_schema(public=True)["paths"].items()
        for method, operation in methods.items()
    }


class Visitor:
    def __init__(self):
        self.client, self.sent, self.key = Client(), set(), ""
        self.client.force_login(Account.objects.create_superuser("operator"))
        # What no example can foresee.
        self.unforeseen = {}

    def send(self, name, *, file=SHEET):
        method, path, operation = operations()[name]
        examples = {each["name"]: each.get("example") for each in operation.get("parameters", ())}
        address = re.sub("{(.*?)}", lambda m: str(examples[m[1]] or self.unforeseen[m[1]]), path)
        content = operation.get("requestBody", {}).get("content", {})
        if "multipart/form-data" in content:
            answer = self.client.post(address, {"file": SimpleUploadedFile("old.csv", file)})
        else:
            body = json.dumps(content["application/json"]["example"]) if content else ""
            headers = {"X-Seat-Key": self.key} if self.key else {}
            answer = self.client.generic(method, address, body, "application/json", headers=headers)
        assert answer.status_code < 300, (name, answer.text)
        self.sent.add(name)
        return answer

    def send_all(self, names):
        for name in names.split():
            self.send(name)

    def try_out(self, names, after=lambda: None):
        """And then take it back."""
        with transaction.atomic():
            after()
            self.send_all(names)
            transaction.set_rollback(True)


def a_league(visitor):
    visitor.send_all("create players_create")
    for name in ("Bilal", "Chandra", "Dev", "Esha", "Farah", "Gita"):
        visitor.client.post("/api/v1/leagues/the-club/players/", {"name": name}, "application/json")
    visitor.send_all("seasons_create invitations_create nights_create nights_replies_create")
    Night.objects.get().attendances.all().delete()  # only those of the next example come
    gita = Player.objects.get(name="Gita")
    for _ in range(2):
        Client().post(gita.league.joining_link(), {"player": gita.pk})
    visitor.try_out("claims_answer_create joining_link_create players_free_name_create")
    visitor.send_all("nights_attendance_create nights_wishes_create nights_rounds_create")
    visitor.send_all("nights_rounds_partial_update")
    unusual_nights(visitor)
    visitor.send_all("nights_rounds_start_create")
    phone = Phone(Night.objects.get())
    visitor.send_all("deals_create deals_partial_update")
    visitor.unforeseen["id"] = phone.tap("C").pk
    assert Report.objects.waiting().exists()
    visitor.send_all("nights_reports_answer_create nights_tables_deal_in_create merges_create")
    visitor.send_all("imports_create imports_preview_create imports_add_create")
    visitor.send_all("partial_update players_partial_update players_link_create")
    visitor.send_all("seasons_partial_update nights_partial_update nights_close_create")
    visitor.send_all("seasons_finals_create nights_reopen_create")
    visitor.try_out("organisers_remove_create", after=a_second_organiser_asks(visitor))


def unusual_nights(visitor):
    family = {player.name[0]: player for player in Player.objects.all()}

    def everyone_comes(**set_up):
        night = Night.objects.get()
        night.wishes.all().delete()
        edit_night(night, **set_up)
        attendance.tick(night=night, players=list(family.values()))
        start_round(night, family, "ABC", "DEFG")
        return night

    def someone_leaves_a_table_of_three():
        attendance.leave(night=everyone_comes(), players=[family["A"]])

    def a_correction_changes_who_is_out():
        night = everyone_comes(format="knockout", deals_a_stage=1, loss_limit=1)
        deal = lose(night, family, "AD")
        rounds.start(round=rounds.propose_in_order(night=night))
        corrections.correct(deal=deal, loser=family["E"], by=None)

    def a_final_ends_level():
        edit_night(night := Night.objects.get(), format="knockout", deals_in_final=1)
        start_round(night, family, "ABC")
        lose(night, family, "A")

    visitor.try_out("nights_tables_merge_create", after=someone_leaves_a_table_of_three)
    visitor.try_out("nights_who_is_out_create", after=a_correction_changes_who_is_out)
    visitor.try_out("nights_control_create", after=lambda: everyone_comes(venue="online"))
    visitor.try_out("nights_play_off_create", after=a_final_ends_level)


def a_second_organiser_asks(visitor):
    def arrange():
        League.objects.get().organisers.set(
            [Account.objects.get(), Account.objects.create_user("b")]
        )
        Account.objects.update(is_superuser=False)

    return arrange


def bots(visitor):
    workers.register("one")
    Worker.objects.update(sandbox_obstacle="")
    visitor.send_all("tournaments_create tournaments_pause_create tournaments_resume_create")
    Tournament.objects.update(status="queued")
    visitor.try_out("tournaments_cancel_create")
    visitor.try_out("tournaments_retry_create", lambda: Tournament.objects.update(status="failed"))
    play_everything()
    visitor.send_all("tournaments_again_create bots_create bots_partial_update")
    visitor.send_all("schedules_create schedules_partial_update")


def a_competition(visitor):
    visitor.send_all("competitions_create competitions_partial_update competitions_link_create")
    visitor.send_all("competitions_entrants_create competitions_entrants_partial_update")
    visitor.send_all("competitions_entrants_password_create competitions_entrants_token_create")
    operator = Account.objects.get(username="operator")
    entrants.join(Competition.objects.get(), name="Teacher", account=operator)
    entry = visitor.send("competitions_entries_create").json()["id"]
    assert visitor.client.get(f"/api/v1/competitions/1/entries/{entry}/").status_code == 200
    visitor.sent.add("competitions_entries_retrieve")  # its id is that of no example
    visitor.send_all("competitions_close_create competitions_retry_create")


def a_room(visitor, monkeypatch):
    """The seat opens, as it does in one deal of three."""
    seeds = (str(n) for n in range(99))
    monkeypatch.setattr(dealing, "new_seed", lambda: next(seeds))
    state = {}
    while state.get("ply") != 0:
        visitor.key = ""
        visitor.unforeseen["code"] = visitor.send("rooms_create").json()["code"]
        visitor.key = visitor.send("rooms_seats_create").json()["key"]
        visitor.send("rooms_deals_create")
        state = visitor.send("rooms_retrieve").json()
    visitor.send("rooms_moves_create")
    moves = f"/api/v1/rooms/{visitor.unforeseen['code']}/moves/"
    while (state := visitor.send("rooms_retrieve").json())["loser"] is None:
        move = {"deal": 1, "ply": state["ply"], "move": state["legal_moves"][0]}
        visitor.client.post(moves, move, "application/json", headers={"X-Seat-Key": visitor.key})
    visitor.send_all("rooms_shuffle_create rooms_rename_create")
    new_key = visitor.send("rooms_seat_requests_create").json()["key"]
    visitor.send("rooms_seat_requests_answer_create")
    visitor.key = new_key
    visitor.send("rooms_seat_requests_take_create")
    keep_record(Deal.objects.earliest("pk"), Replay.objects.earliest("pk").record)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True, reset_sequences=True)
@pytest.mark.postgres
def test_every_routes_example_works(monkeypatch):
    monkeypatch.setattr(ladder, "DEALS", 4)
    visitor = Visitor()
    a_league(visitor)
    bots(visitor)
    a_room(visitor, monkeypatch)
    a_competition(visitor)
    for name, (method, _, _) in operations().items():
        if method == "get" and name != "competitions_entries_retrieve":
            visitor.send(name)
    visitor.send("new_load_create", file=visitor.send("file_retrieve").getvalue())
    assert Tournament.objects.for_listing().latest("deals").deals < 1000
    for name, (method, _, _) in operations().items():
        if method == "delete" and name not in ("players_destroy", "nights_destroy"):
            visitor.try_out(name)
    visitor.send_all("imports_destroy merges_destroy")
    visitor.try_out("nights_destroy", lambda: Deal.objects.all().delete())
    visitor.try_out("players_destroy", lambda: [m.objects.all().delete() for m in (Deal, Night)])
    assert visitor.sent == set(operations())
