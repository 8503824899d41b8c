"""The engine's compiled parts. Importing this does not load numba."""

from pathlib import Path

from engine.code_cache import CompiledPart

_SOURCES = tuple(
    Path(__file__).parent / name
    for name in ("kernel", "bots.py", "rules.py", "tally.py", "kernel/weights.npy")
)

# The rules, and the bots that have no network.
RULES = CompiledPart("rules", _SOURCES, "engine.warm_up:rules")
# The bots that have one, and the coach.
NETWORKS = CompiledPart("networks", _SOURCES, "engine.warm_up:networks")
# The longer comes first, so that compiling them on two cores ends soonest.
ENGINE = NETWORKS, RULES

# These bots search, and so must wait for machine code. The others can move without it.
NEEDED_BY_BOT = {"expert": RULES, "master": NETWORKS}


def is_engine_being_compiled() -> bool:
    return any(part.is_being_compiled for part in ENGINE)
