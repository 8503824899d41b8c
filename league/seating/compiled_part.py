"""The planner's compiled code. Importing this does not load numba."""

from pathlib import Path

import engine
from engine.code_cache import CompiledPart

_SEATING, _ENGINE = Path(__file__).parent, Path(engine.__file__).parent
_SOURCES = (
    _SEATING / "kernel",
    _SEATING / "limits.py",
    _ENGINE / "rules.py",
    *(_ENGINE / "kernel" / name for name in ("bits.py", "bit_intrinsics.py", "rng.py")),
)

PLANNER = CompiledPart("planner", _SOURCES, "league.seating.planner:compile_now")
