"""Planning a night's future rounds, and planning them again when the night changes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from django.db.models import QuerySet

from engine.rules import MAX_PLAYERS_WITH_ONE_PACK, MIN_PLAYERS
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Night, Player, Round, Seat
from league.nights.knockout import stages
from league.nights.knockout.elimination import MAX_IN_A_FINAL
from league.nights.locking import locked
from league.nights.online import groups
from league.nights.rounds import planner_input, seats
from league.seating import MAX_ROUNDS, Seating, placing, suggest_tables, table_sizes
from league.seating.seeding import by_seed
from league.standings import season_finals

MadeBy = Round.MadeBy


class _Fingerprint(NamedTuple):
    """Digests of a plan's inputs. A seating by hand is dropped only if `layout` changes."""

    layout: str
    the_rest: str


class _Inputs(NamedTuple):
    players: list[Player]
    fingerprint: _Fingerprint
    rounds_started: int
    by_hand: dict[int, Seating]


def why_no_next_round(night: Night) -> str | None:
    current = night.current_round()
    if current is None:
        return None
    if night.is_knockout:
        return stages.why_no_next_stage(night, current)
    if night.ending == Night.Ending.ROUNDS and current.number >= night.round_count:
        return say(
            "This is the last round. To play another, press “Edit the night” and add a round."
        )
    return None


def next_players(night: Night) -> list[Player]:
    """The players of the next round. Raise `Refusal` if there cannot be one now."""
    night.require_not_closed()
    if reason := why_no_next_round(night):
        raise Refusal(reason)
    players = stages.survivors(night) if night.is_knockout else list(night.present())
    if len(players) < night.fewest_players < MIN_PLAYERS:
        raise Refusal(say("At least two people must be here to play online."))
    if len(players) < night.fewest_players:
        raise Refusal(
            say(
                "Getaway needs at least three players, and this night has {count}.",
                count=len(players),
            )
        )
    return players


def rounds_to_come(night: Night) -> QuerySet[Round]:
    """The planned rounds. While there can be no next round, they stay stored but are left out."""
    with suppress(Refusal):
        next_players(night)
        return night.planned_rounds()
    return night.rounds.none()


def is_seeded(night: Night, players: Sequence[Player]) -> bool:
    """Whether to seat by the season's standings, as finals are unless their players have wishes."""
    return bool(night.finals_of_id and night.is_knockout) and not night.wishes.among(players)


def replan(night: Night) -> None:
    """Plan all future rounds again, including any that were seated by hand."""
    night.refresh_from_db()
    _plan(night, _read_inputs(night), keeps_by_hand=False)


def replan_if_outdated(night: Night) -> None:
    """Plan again if the inputs have changed, keeping seatings by hand where they still fit."""
    # A refusal is harmless here. Either there can be no next round yet, or another request has
    # changed the night and will plan it again itself.
    with suppress(Refusal):
        if night.planned_rounds().exists():
            inputs = _read_inputs(night)
            if list(inputs.fingerprint) != night.planned_for:
                _plan(night, inputs, keeps_by_hand=True)


def mark_up_to_date(night: Night) -> None:
    """Accept the stored plan as current, after loading a league from a file changed its ids."""
    with suppress(Refusal):
        if night.planned_rounds().exists():
            night.planned_for = list(_read_inputs(night).fingerprint)
            night.save(update_fields=["planned_for"])


def in_order(night: Night, players: Sequence[Player]) -> Seating:
    """Fill the tables with the players in the order given, without running the planner."""
    if len(players) < MIN_PLAYERS:
        return at_one_table(players)
    sizes = table_sizes(len(players), *planner_input.tables_and_chairs(night, len(players)))
    ids = iter(player.pk for player in players)
    tables = tuple(tuple(next(ids) for _ in range(size)) for size in sizes)
    return Seating(tables, tuple(ids))


def store(night: Night, plan: Mapping[int, tuple[Seating, MadeBy]]) -> list[Round]:
    """Replace the planned rounds with `plan`, keyed by round number. Lock the night first."""
    by_hand = [number for number, (_, made_by) in plan.items() if made_by == MadeBy.HAND]
    # Replaced rounds get new ids, so that an old page cannot start a seating that it never showed.
    night.planned_rounds().exclude(number__in=by_hand, made_by=MadeBy.HAND).delete()
    rounds = []
    for number, (seating, made_by) in plan.items():
        is_final = night.is_knockout and len(seating.everyone) <= MAX_IN_A_FINAL
        round, _ = night.rounds.update_or_create(
            number=number,
            defaults={
                "made_by": made_by,
                "is_final": is_final,
                "deals_a_table": night.deals_a_table(is_final=is_final),
            },
        )
        seats.write(round, seating)
        rounds.append(round)
    night.planned_for = list(_fingerprint(night, seating.everyone))
    night.save(update_fields=["planned_for"])
    return rounds


def _plan(night: Night, inputs: _Inputs, *, keeps_by_hand: bool) -> None:
    # Otherwise each round depends on the one before: on its results, or on who played online.
    is_planned_ahead = night.is_mixer and not night.is_mixed
    left = night.round_count - inputs.rounds_started if is_planned_ahead else 1
    first = inputs.rounds_started + 1
    numbers = range(first, first + min(max(left, 1), MAX_ROUNDS))
    once_by_hand, kept = set(), {}
    if keeps_by_hand:
        not_as_planned = night.planned_rounds().exclude(made_by=MadeBy.PLANNER)
        once_by_hand = set(not_as_planned.values_list("number", flat=True))
        fits = {n: _refitted(night, inputs, n) for n in inputs.by_hand if n in numbers}
        kept = {number: seating for number, seating in fits.items() if seating}
    planned = iter(_seatings(night, inputs.players, len(numbers) - len(kept), [*kept.values()]))
    plan = {
        number: (kept[number], MadeBy.HAND)
        if number in kept
        else (next(planned), MadeBy.PLANNER_OVER_HAND if number in once_by_hand else MadeBy.PLANNER)
        for number in numbers
    }
    with locked(night):
        if _read_inputs(night) != inputs:
            raise Refusal(say("The night changed while the seating was being planned. Try again."))
        store(night, plan)


def _seatings(
    night: Night, players: Sequence[Player], rounds: int, fixed: Sequence[Seating]
) -> Sequence[Seating]:
    if not (night.is_mixed and rounds):
        return _seatings_of_group(night, players, rounds, fixed)
    in_person, online = groups.split(night, players)
    tables: list[tuple[int, ...]] = []
    sitting_out: list[int] = []
    for group in (in_person, online):
        if len(group) < night.fewest_players:
            sitting_out += [player.pk for player in group]
            continue
        (part,) = _seatings_of_group(night, group, 1, fixed, is_online=group is online)
        tables += part.tables
        sitting_out += part.sitting_out
    return [Seating(tuple(tables), tuple(sitting_out))]


def at_one_table(players: Sequence[Player]) -> Seating:
    return Seating((tuple(player.pk for player in players),))


def _seatings_of_group(
    night: Night,
    players: Sequence[Player],
    rounds: int,
    fixed: Sequence[Seating],
    *,
    is_online: bool = False,
) -> Sequence[Seating]:
    """The night's limits on tables and chairs do not apply to a mixed night's online group."""
    if len(players) < MIN_PLAYERS:
        return [at_one_table(players)] * rounds
    tables, chairs = planner_input.tables_and_chairs(night, len(players))
    if is_online:
        tables, chairs = suggest_tables(len(players)), MAX_PLAYERS_WITH_ONE_PACK
    if night.finals_of and is_seeded(night, players):
        return [
            by_seed([each.pk for each in season_finals.seeded(night.finals_of, players)], tables)
        ]
    # Imported here because it loads numba, which is slow and which no other page needs.
    from league.seating import planner

    request = planner_input.seating_request(night, players, rounds, fixed)
    return planner.plan(replace(request, tables=tables, chairs=chairs))


def _refitted(night: Night, inputs: _Inputs, number: int) -> Seating | None:
    """Adjust a seating by hand to the current players, or return None if it cannot be kept."""
    if night.planned_for and _Fingerprint(*night.planned_for).layout != inputs.fingerprint.layout:
        return None
    ids = [player.pk for player in inputs.players]
    seating = placing.refitted(inputs.by_hand[number], ids, night.chairs, night.planner_wishes())
    with suppress(Refusal):
        seats.check_playable(night, seating)
        return seating
    return None


def _read_inputs(night: Night) -> _Inputs:
    players, by_hand = next_players(night), night.planned_rounds().filter(made_by=MadeBy.HAND)
    return _Inputs(
        players,
        _fingerprint(night, {player.pk for player in players}),
        night.started_rounds().count(),
        {round.number: seats.read(round) for round in by_hand},
    )


def _fingerprint(night: Night, players: set[int]) -> _Fingerprint:
    # Turns to sit out go round the whole night, so a change in one round upsets the others.
    sit_outs = Seat.objects.filter(round__night=night, table=None)
    layout = str(night.format), night.most_tables, night.chairs
    remote = sorted(night.remote_players().values_list("pk", flat=True))
    the_rest: tuple[object, ...] = (
        sorted(players),
        night.round_count,
        night.planner_wishes(),
        sorted(sit_outs.values_list("round__number", "player")),
    )
    if night.has_online_play:
        the_rest += (str(night.venue), remote, night.deals_a_stage)
    return _Fingerprint(
        *(sha256(repr(part).encode()).hexdigest()[:16] for part in (layout, the_rest))
    )
