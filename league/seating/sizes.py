"""How many tables to set, and how many people sit at each."""

from league.seating.limits import (
    MAX_AT_ONLY_TABLE,
    MAX_AT_TABLE,
    MAX_PLAYERS,
    MIN_AT_TABLE,
    SeatingError,
)

_BEST_SIZE = 5


def suggest_tables(players: int) -> int:
    """One table for up to seven players, then tables of four to six."""
    return max(1, round(players / _BEST_SIZE))


def table_counts(players: int) -> list[int]:
    """The numbers of tables that are worth offering: near the usual, and with nobody left out."""
    usual = suggest_tables(players)
    near = range(max(usual - 2, 1), usual + 3)
    return [n for n in near if n * MIN_AT_TABLE <= players <= n * most_at_a_table(n)]


def most_at_a_table(tables: int) -> int:
    return MAX_AT_ONLY_TABLE if tables == 1 else MAX_AT_TABLE


def table_sizes(players: int, tables: int, chairs: int | None = None) -> list[int]:
    """Sizes as even as possible, larger first. Players beyond the chairs sit out."""
    most_chairs = most_at_a_table(tables)
    if chairs is None:
        chairs = most_chairs

    if players < MIN_AT_TABLE:
        raise SeatingError(
            f"A table needs at least {MIN_AT_TABLE} players. Add {MIN_AT_TABLE - players} more."
        )
    if players > MAX_PLAYERS:
        raise SeatingError(
            f"A night can seat {MAX_PLAYERS} players, not {players}. Split it into smaller nights."
        )
    if tables < 1:
        raise SeatingError("There is no table to sit at. Set at least one.")
    if tables * MIN_AT_TABLE > players:
        raise SeatingError(
            f"{players} players are too few for {tables} tables, which need {MIN_AT_TABLE} each. "
            f"Use no more than {players // MIN_AT_TABLE}."
        )
    if not MIN_AT_TABLE <= chairs <= most_chairs:
        raise SeatingError(
            f"A table seats {MIN_AT_TABLE} to {MAX_AT_TABLE}, or up to {MAX_AT_ONLY_TABLE} if it "
            f"is the only one. Choose {MIN_AT_TABLE} to {most_chairs} chairs, not {chairs}."
        )

    size, larger = divmod(min(players, tables * chairs), tables)
    return [size + 1] * larger + [size] * (tables - larger)
