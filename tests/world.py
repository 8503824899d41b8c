"""A site with one of everything, for the tests that visit every address."""

import threading
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

from django.urls import URLResolver, get_resolver

from engine import Record, Rules
from games.bots import ladder, permissions
from games.coach import puzzle_answers, puzzles
from games.models import Replay, Worker
from games.queue import batch_runner, batch_storage, leases, workers
from games.rooms import dealing, opening, seating
from games.tournaments.schedules import services as schedules
from getaway.backups import retention
from league.accounts import invitations, tokens
from league.common.names import parse_names
from league.imports import services as imports
from league.joining import claims, devices
from league.models import Account, DealRecord, Device
from league.nights.wishes import services as wishes
from league.players import services as players
from league.players.avatars import services as looks
from league.players.merges import services as merges
from tests.games.competitions.helpers import enter, new_competition
from tests.games.helpers import plan, tournament, upload
from tests.league.helpers import (
    Phone,
    edit_night,
    new_league,
    new_season,
    open_night,
)
from tests.league.offline.helpers import waiting_score
from tests.league.players.test_avatars import a_photo

# What nobody outside the league may learn.
PRIVATE = ["Zanzibar", "Xylophonist"]
_ABOUT_A_DEAL = ("deal", "void-deal", "deal-replay", "deal-review", "deal-record")


def build(name="Zanzibar", surname="Xylophonist"):
    host = Account.objects.create_user("host")
    permissions.set_uploaders([host])
    league = new_league(name, organiser=host, rules=Rules())
    names = parse_names(", ".join(f"{letter}. {surname}" for letter in "ABCDEFGHI"))
    family = {each.name[0]: each for each in players.add(league=league, names=names).new}
    night = open_night(family, "ABCD", "EFG", title=f"{name} Cup")
    wishes.add(night=night, kind="apart", player=family["A"], other=family["E"])
    edit_night(night, venue="mixed")
    night.replies.create(player=family["A"], is_coming=True)
    looks.choose_photo(player=family["A"], content=a_photo())
    first, second = Phone(night), Phone(night)
    deal, report = first.tap("A").deal, second.tap("B")
    span = {"starts_on": date(2026, 1, 1), "ends_on": date(2026, 12, 31)}
    season = new_season(league, name=f"{name} season", **span)
    sheet = f"Date,Players,Loser\n2026-01-01,A. {surname};B. {surname};C. {surname},A. {surname}\n"
    bots = _bots_of(host, name)
    keep_record(deal, Replay.objects.get(number=1).record)
    return SimpleNamespace(
        **vars(bots),
        **vars(_competition_of(host)),
        host=host,
        backup=_backup(),
        api_token=tokens.create(account=host, name=name),
        league=league,
        family=family,
        # Not at the night, so their link gives away no table's.
        away=family["H"],
        night=night,
        # Kept here, because each of hundreds of addresses would ask the database for them.
        round=night.current_round(),
        table=night.tables.first(),
        wish=night.wishes.get(),
        token=host.tokens.get(),
        deal=deal,
        report=report,
        season=season,
        merge=merges.merge(source=family["I"], target=family["H"]),
        offline_night=waiting_score(family, "ABC:A"),
        draft=imports.keep_draft(
            league=league, by=host, file_name=f"{name}.csv", content=sheet.encode()
        ),
        device=devices.sign_in(
            player=family["C"], browser=devices.Browser("c", ""), proof=Device.Proof.FREE_NAME
        ),
        claim=claims.choose(
            player=family["C"],
            browser=devices.Browser("another", ""),
            trust=claims.Trust.INVITED,
            next_path="/",
        ),
        invitation=invitations.invite(league=league),
        participant=_playing_online(league, family),
    )


def do_the_work_of_first_visits(world):
    """A test that undoes each of its requests would otherwise pay for it every time."""
    ladder.queue_the_untested()
    for league in (None, world.league):
        puzzles.find(Rules(), puzzle_answers.today(league))
    return world


def keep_record(deal, text):
    """As if it had been played online, with no choice left for the coach to spend time on."""
    record = Record.from_json(text)
    DealRecord.objects.create(
        deal=deal,
        text=replace(record, seats=("",) * len(record.seats)).to_json(),
        player_ids=[*(each.pk for each in deal.players), None][: len(record.seats)],
        unchosen=list(range(1, len(record.moves) + 1)),
    )


def _playing_online(league, family):
    participant = seating.sit(room=opening.open_room(league=league), who=family["B"])
    dealing.deal(by=participant)
    return participant


def _backup():
    retention.folder().mkdir(exist_ok=True)
    (path := retention.folder() / "2026-01-16-220000-000000-daily.sqlite3.gz").write_bytes(b"rows")
    return path


def _bots_of(host, name):
    workers.register("one")
    Worker.objects.update(sandbox_obstacle="")
    bot, made = upload("mine", creator=host), tournament(deals=6, creator=host)
    # A batch that had to wait for the engine to compile stops after one deal.
    while not Replay.objects.filter(number=1).exists():
        batch = leases.claim(Worker())
        batch_storage.store(batch, batch_runner.play(batch, threading.Event()))
    # As if it had forfeited, which needs no sandbox.
    loser = made.entries.create(bot=bot, number=2)
    secrets = {"error_output": name, "transcript": name}
    Replay.objects.filter(number=1).update(loser=loser, fault="crashed", **secrets)
    weekly = schedules.create(plan(seed=None), repeat="weekly", creator=host)
    return SimpleNamespace(bot=bot, tournament=made, schedule=weekly)


def _competition_of(host):
    competition = new_competition(host)
    entry = enter(competition, "Asha")
    competition.tournaments.update(status="finished")  # as if it had passed its trial
    return SimpleNamespace(competition=competition, entrant=entry.entrant, entry=entry)


def routes(patterns=None, namespace="", parameters=()):
    """The name of every route, with the names of its parameters."""
    for each in patterns or get_resolver().url_patterns:
        named = (*parameters, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            inner = f"{each.namespace}:" if each.namespace else namespace
            yield from routes(each.url_patterns, inner, named)
        else:
            yield f"{namespace}{each.name}", named


def arguments_for(world, route, parameters):
    """What makes this route's address one of the world's."""
    # The first of these words that is in a route's name says what its `pk` is.
    rows = {
        "api:competition-entrant": world.entrant,
        "api:competition-entry": world.entry,
        **dict.fromkeys(["competition", "my-entry"], world.competition),
        "token": world.token,
        "season": world.season,
        "offline": world.offline_night,
        "claim": world.claim,
        "device": world.device,
        "free-name": world.family["A"],
        "my-look": world.away,
        "import": world.draft,
        "invitation": world.invitation,
        "organiser": world.host,
        "undo-merge": world.merge,
        "api:merge": world.merge,
        "player": world.family["A"],
        "anonymous": world.family["A"],
        "api:wish": world.wish,
        "api:report": world.report,
        "schedule": world.schedule,
        **dict.fromkeys(["tournament", "again", "replay", "record", "fault"], world.tournament),
    }
    row = next((row for word, row in rows.items() if word in route), world.night)
    known = {
        "pk": (world.deal if route in _ABOUT_A_DEAL else row).pk,
        "slug": world.league.slug,
        "night_id": world.night.pk,
        "round_pk": world.round.pk,
        "wish_pk": world.wish.pk,
        "player_id": world.family["A"].pk,
        "report_id": world.report.pk,
        "uuid": world.deal.uuid,
        "entrant_id": world.entrant.pk,
        "competition_id": world.competition.pk,
        "tournament_id": world.tournament.pk,
        **{"number": 1, "kind": "csv", "action": "pause", "name": "mine", "version": 1},
        "bot": "mine",
        "language": "ur",
        "ticket": "forged",
        **{"page": "writing-a-bot", "picture": "overview", "example": "searcher.py"},
        "code": world.participant.room.code,
        "file": world.backup.name,
        "token": _token_for(world, route),
    }
    return {name: known[name] for name in parameters}


def _token_for(world, route):
    tokens = {"viewer": world.league.viewer_token, "tv": world.night.tv_token}
    tokens |= {"viewer-calendar": tokens["viewer"], "join": world.invitation.token}
    tokens |= {"me": world.away.token, "joining": world.league.joining_token}
    tokens |= dict.fromkeys(["tv-table", "tv-table-state"], tokens["tv"])
    tokens["join-competition"] = world.competition.joining_token
    tokens["photo"] = world.family["A"].photo
    return tokens.get(route, world.table.token)
