"""Fit `master`'s network from nothing. The defaults make the one that the engine has."""

import argparse
import time
from pathlib import Path

import numpy as np

from engine.kernel.network import WEIGHTS_FILE
from training import fitting

SEED = 1
_STEPS_A_REPORT = 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--to", type=Path, default=WEIGHTS_FILE, metavar="FILE")
    options = parser.parse_args()

    network, choices, began = fitting.untrained(options.seed), 0, time.monotonic()
    seeded = enumerate(fitting.PHASES, options.seed)
    steps = (count for seed, course in seeded for count in fitting.fit(network, seed, course))
    for step, count in enumerate(steps, 1):
        choices += count
        if step % _STEPS_A_REPORT == 0:
            minutes = (time.monotonic() - began) / 60
            print(f"Step {step:,}: {choices:,} choices in {minutes:.0f} min.", flush=True)
    np.save(options.to, network)
    print(f"Wrote {options.to}.")


main()
