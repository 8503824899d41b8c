"""Compares `simulate` with a C loop that only plays: `python -m benchmarks.engine_speed`."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

TARGET = 0.25
RUNS = 5
SIMULATE = [
    sys.executable,
    "-m",
    "getaway",
    "simulate",
    *["random"] * 4,
    "--deals=1000000",
    "--json",
]


def engine_speed() -> float:
    result = json.loads(subprocess.check_output(SIMULATE))
    return float(result["deals"] / result["seconds"])


def main() -> int:
    with TemporaryDirectory() as folder:
        source, yardstick = Path(__file__).with_name("yardstick.c"), Path(folder, "yardstick")
        subprocess.check_call(["cc", "-O3", "-march=native", source, "-o", yardstick])
        pairs = [
            (engine_speed(), float(subprocess.check_output([yardstick], stderr=subprocess.DEVNULL)))
            for _ in range(RUNS)
        ]
    for ours, limit in pairs:
        print(f"{ours:>12,.0f} of {limit:>12,.0f} deals a second: {ours / limit:.0%}")
    share = median(ours / limit for ours, limit in pairs)
    print(f"Median {share:.0%}; the target is {TARGET:.0%}.")
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
