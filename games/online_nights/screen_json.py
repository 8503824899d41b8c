"""What an online night's screen is sent: a table as in any room, and what the night adds to it."""

from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from games.online_nights import layouts, lobby, runner, screen_state, tables
from games.online_nights.layouts import Layout
from games.online_nights.screen_state import Role, ScreenState
from games.rooms import table_json
from games.rooms.table_json import Payload
from league.common.i18n import per_language, say, say_n
from league.live import table_page
from league.live.snapshots import NightSnapshot
from league.models import Player, Table
from league.nights.rounds import planning


def of(screen: ScreenState, now: float) -> Payload:
    night = screen.layout.night
    if night.is_closed:
        return {"night": {"go": night.get_absolute_url()}}
    if screen.role == Role.IN_PERSON and not screen.is_here_to_watch:
        return {"night": {"go": reverse("my-page", args=[night.league.slug])}}
    # An organiser often makes the call after the others have opened the lobby.
    for_members = {"call_link": night.call_link} if screen.player else {}
    if screen.state is None:
        return {"night": _without_a_table(screen) | for_members}
    participant, room = screen.participant, screen.state.snapshot.room
    table = table_json.for_page(screen.state, participant, now) | {
        "room": room.pk,
        "is_dealt_by_itself": True,
        "is_paused": night.is_paused,
        "night": _at_a_table(screen) | for_members,
    }
    # A room's code shows its players to anyone, so only those who need it are told.
    return table | {"address": room.get_absolute_url()} if participant else table


def _without_a_table(screen: ScreenState) -> Payload:
    night, round = screen.layout.night, screen.layout.round
    if round:
        cover = _notice(screen.layout, screen.role, screen.player) + _standings(screen)
        return {"heading": str(round), "cover": cover, "seconds": _seconds_of_break(screen.layout)}
    seconds = night.start and (night.start - timezone.now()).total_seconds()
    return {"heading": str(night), "cover": _lobby(screen), "seconds": seconds, "is_lobby": True}


def _at_a_table(screen: ScreenState) -> Payload:
    assert screen.state
    layout, snapshot = screen.layout, screen.state.snapshot
    round, table = snapshot.room.round, snapshot.room.table
    assert round
    assert table
    played, length = screen_state.played_at(snapshot), round.deals_a_table or 0
    number = min(played + snapshot.is_playing, length)
    has_finished = played >= length and not snapshot.is_playing
    is_watching = screen.role != Role.SEATED
    return {
        "heading": f"{round} · {table}" if len(layout.seating.tables) > 1 else str(round),
        "deal": say("Deal {number} of {total}", number=max(number, 1), total=length),
        "notice": _notice(layout, screen.role, screen.player) or _about_their_seat(screen, table),
        "between": "" if snapshot.is_playing else _between_deals(screen, has_finished),
        "seconds": _seconds_of_break(layout),
        "watch": _tables_to_watch(layout, screen.version, table) if is_watching else "",
    }


def _about_their_seat(screen: ScreenState, table: Table) -> str:
    if screen.role != Role.SEATED or screen.state is None:
        return ""
    layout, snapshot, participant = screen.layout, screen.state.snapshot, screen.participant
    if snapshot.is_playing and participant not in snapshot.lineup:
        return _sentence(say("You will play from the next deal."))
    if participant and participant.is_absent:
        return _sentence(
            say("If a bot plays most of your cards, the deal counts as a loss for you.")
            if layout.night.is_knockout
            else say("This deal still counts for you. If you stay away, you get no more cards.")
        )
    return _render("with_a_bot", layout) if layout.has_a_bot_at(table) else ""


def _between_deals(screen: ScreenState, has_finished: bool) -> str:
    if has_finished or (screen.layout.round and screen.layout.round.finished_at):
        return _standings(screen)
    night = screen.layout.night
    is_dealing = not (
        night.is_paused or night.is_ending or tables.has_reached_the_loss_limit(night)
    )
    return _sentence(say("The next deal starts in a moment.")) if is_dealing else ""


def _seconds_of_break(layout: Layout) -> float | None:
    since = layout.round and layout.round.finished_at
    if not since or layout.night.is_paused:
        return None
    return runner.SECONDS_BETWEEN_ROUNDS - (timezone.now() - since).total_seconds()


def _render(name: str, layout: Layout, **context: Any) -> str:
    night = layout.night
    shared = {"night": night, "league": night.league, "round": layout.round, "layout": layout}
    return render_to_string(f"games/online_nights/_{name}.html", shared | context).strip()


def _sentence(text: str) -> str:
    return format_html("<p>{}</p>", text)


def _notice(layout: Layout, role: Role, player: Player | None) -> str:
    return _notice_for(layout, role, player if role in (Role.NOT_PLAYING, Role.IN_PERSON) else None)


@per_language(maxsize=512)
def _notice_for(layout: Layout, role: Role, player: Player | None) -> str:
    return _render(
        "notice",
        layout,
        role=role,
        why_not_join=player and lobby.why_not_join(layout.night, player),
        table=player and layout.table_of.get(player.pk),
        has_too_few=layout.round and len(layout.seating.a_to_z) < layout.night.fewest_players,
    )


@per_language(maxsize=512)
def _tables_to_watch(layout: Layout, results_version: str, shown: Table) -> str:
    playing = layouts.tables_still_playing(layout, results_version)
    rooms = [layout.rooms[each.pk] for each in playing if each.pk in layout.rooms and each != shown]
    return _render("watch", layout, rooms=rooms)


def _lobby(screen: ScreenState) -> str:
    layout = screen.layout
    outsider = screen.player if screen.role == Role.NOT_PLAYING else None
    return _render(
        "lobby",
        layout,
        role=screen.role,
        why_not_join=outsider and lobby.why_not_join(layout.night, outsider),
        arrivals=_arrivals(layout, screen.version),
    )


@per_language(maxsize=16)
def _arrivals(layout: Layout, keys_version: str) -> str:
    here = lobby.arrived(layout.night)
    missing = sorted(set(layout.expected) - set(here), key=lambda each: each.key)
    fewest = lobby.fewest_to_start(layout.night)
    return mark_safe(_render("arrivals", layout, here=here, missing=missing, fewest=fewest))


def _standings(screen: ScreenState) -> str:
    layout, player = screen.layout, screen.player
    night = layout.night
    snapshot = NightSnapshot(league=night.league_id, night=night.pk)
    rows = table_page.abridged(snapshot.results.standings, {player.pk} if player else set())
    return _render(
        "standings",
        layout,
        me=player,
        rows=rows,
        whats_next=_whats_next(layout, screen.version),
        is_going_out=player in layout.going_out,
    )


@per_language(maxsize=16)
def _whats_next(layout: Layout, results_version: str) -> str:
    night, round = layout.night, layout.round
    assert round
    if not round.finished_at:
        # When the last table finishes, the clock needs a moment to end the round.
        if count := len(layouts.tables_still_playing(layout, results_version)):
            return say_n(
                "{count} table is still playing.", "{count} tables are still playing.", count
            )
        return ""
    results = NightSnapshot(league=night.league_id, night=night.pk).results
    if runner.will_play_off(results):
        return say("The final is tied, so there will be one more deal.")
    if runner.will_close(results):
        return say("That was the last deal of the night.")
    if planning.why_no_next_round(night):
        return say("An organiser must check something before the night can go on.")
    if night.is_paused:
        return ""
    if night.is_knockout:
        return say("The next stage starts in a moment.")
    return say("The next round starts in a moment.")
