"""People coming, going and changing tables, while everyone else stays where they are."""

from collections.abc import Collection, Sequence

from django.db.models import Q

from engine.rules import MAX_PLAYERS_WITH_ONE_PACK, MIN_PLAYERS
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import Name
from league.models import Attendance, Night, Player, Seat, Table
from league.nights import regulars
from league.nights.changing import changing
from league.nights.knockout import stages
from league.nights.rounds import seats
from league.players import services as roster
from league.seating import MAX_PLAYERS


def tick(*, night: Night, players: Collection[Player]) -> list[Seat]:
    """Make exactly these players present. Return the seats that latecomers took."""
    with changing(night):
        leave(night=night, players=set(night.present()) - set(players))
        return arrive(night=night, players=players)


def arrive(
    *,
    night: Night,
    players: Collection[Player],
    table: Table | None = None,
    is_remote: bool | None = None,
) -> list[Seat]:
    """Latecomers take a seat from the next deal, or sit out if no table has room.

    `is_remote` says whether they play a mixed night online. If it is None, that stays as it was.
    """
    with changing(night):
        night.require_not_closed()
        if knocked_out := night.attendances.filter(
            player__in=players, out_after__isnull=False
        ).first():
            raise Refusal(
                say(
                    "{name} has been knocked out, and cannot play again tonight.",
                    name=knocked_out.player,
                ),
                field="players",
            )
        here, round = set(night.present()), night.current_round()
        newcomers = [player for player in dict.fromkeys(players) if player not in here]
        night.require_space_for(len(here) + len(newcomers), field="players")
        for player in newcomers:
            if round and round.is_final and not stages.may_return_to(round, player):
                raise Refusal(say("The final has started, so nobody new can join."))
            Attendance.objects.update_or_create(
                night=night, player=player, defaults={"has_left": False}
            )
        if is_remote is not None:
            set_remote(night=night, players=players, is_remote=is_remote)
        taken = seats.seat(round, newcomers, table) if round else []
        if round and round.is_final:
            seats.deal_in_from_the_start(round, newcomers)
        return taken


def set_remote(*, night: Night, players: Collection[Player], is_remote: bool) -> None:
    """Whoever has a seat keeps it until the next round."""
    with changing(night):
        if is_remote and players and not night.has_online_play:
            raise Refusal(
                say("This night is played in person. Edit the night to let people play online."),
                field="is_remote",
            )
        night.attendances.filter(player__in=players).update(is_remote=is_remote)


def add_and_arrive(
    *,
    night: Night,
    names: Sequence[Name],
    as_guests: bool,
    players: Collection[Player] = (),
    table: Table | None = None,
    is_remote: bool | None = None,
) -> tuple[roster.Added, list[Seat]]:
    """Add `names` to the league, and let them arrive with `players`, all or nothing."""
    with changing(night):
        added = roster.add(league=night.league, names=names, as_guests=as_guests)
        regulars.add_to_series(night, added.new)
        everyone = [*players, *added.everyone]
        return added, arrive(night=night, players=everyone, table=table, is_remote=is_remote)


def leave(*, night: Night, players: Collection[Player]) -> None:
    with changing(night):
        night.require_not_closed()
        night.attendances.filter(player__in=players).update(has_left=True)


def merge_table(*, table: Table) -> list[Seat]:
    """Fill a table of one or two from those sitting out, or else move its players elsewhere."""
    night = table.night
    with changing(night):
        night.require_not_closed()
        round = night.current_round()
        movers = [seat.player for seat in seats.by_table(round).get(table, [])] if round else []
        if not round or not 0 < len(movers) < MIN_PLAYERS:
            raise Refusal(say("{table} no longer needs to be merged.", table=table))
        spare = round.seats.filter(table=None)
        if night.is_mixed:
            remote = Q(player__in=night.remote_players())
            spare = spare.filter(remote if round.is_online_at(table) else ~remote)
        sitting_out = [seat.player for seat in spare]
        if len(movers) + len(sitting_out) >= MIN_PLAYERS:
            chairs = min(night.chairs or MAX_PLAYERS, MAX_PLAYERS_WITH_ONE_PACK)
            return seats.move(round, sitting_out[: chairs - len(movers)], table)
        taken = seats.move(round, movers)
        if not all(seat.table for seat in taken):
            raise Refusal(
                say(
                    "No other table is still playing and has enough free chairs. "
                    "Start the next round instead."
                )
            )
        return taken


def deal_in_now(*, table: Table) -> None:
    """Let latecomers play at once, because the cards have not been dealt yet."""
    with changing(table.night):
        table.night.require_not_closed()
        table.seats.update(arrived_after=None)
