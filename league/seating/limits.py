"""What can be seated, and the error for what cannot."""

MAX_PLAYERS = 400
MAX_ROUNDS = 30

MIN_AT_TABLE = 3
MAX_AT_TABLE = 8
MAX_AT_ONLY_TABLE = 16  # with two packs


class SeatingError(ValueError):
    """A request that cannot be seated. The message is written for the host."""
