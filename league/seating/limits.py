"""What can be seated, and the error for what cannot."""

from engine import rules

MAX_PLAYERS = 400
MAX_ROUNDS = 30

MIN_AT_TABLE = rules.MIN_PLAYERS
MAX_AT_TABLE = rules.MAX_PLAYERS_WITH_ONE_PACK
MAX_AT_ONLY_TABLE = rules.MAX_PLAYERS
MAX_TABLES = MAX_PLAYERS // MIN_AT_TABLE


class SeatingError(ValueError):
    """A request that cannot be seated. The message is written for the host."""
