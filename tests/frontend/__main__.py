import argparse
import sys
from pathlib import Path

from tests.frontend.checks import check_project, read_exempt_names

parser = argparse.ArgumentParser(
    prog="python -m tests.frontend",
    description="Check the format, lint and types of scripts, stylesheets and templates.",
)
parser.add_argument("--fix", action="store_true", help="format the files, and apply safe fixes")
parser.add_argument("--no-skips", action="store_true", help="fail if Node.js is missing")
options = parser.parse_args()

passed = check_project(
    Path(__file__).parents[2], read_exempt_names(), fix=options.fix, no_skips=options.no_skips
)
sys.exit(0 if passed else 1)
