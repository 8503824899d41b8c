"""`./run test`: every check, then the tests, on every core. Arguments go to pytest.

With `--quick`, only the linter and the tests that are not slow, on SQLite.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.needs import NO_POSTGRES, POSTGRES_URL

TOOLS = Path(sys.executable).parent
IS_QUICK = "--quick" in sys.argv
ARGUMENTS = [each for each in sys.argv[1:] if each != "--quick"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-rfEs", "--numprocesses=logical", *ARGUMENTS]
NO_TESTS_SELECTED = 5


def main(scratch):
    steps = {
        "lint": [TOOLS / "ruff", "check"],
        "format": [TOOLS / "ruff", "format", "--check"],
        "types": [TOOLS / "mypy"],
        "imports": [TOOLS / "lint-imports"],
        "migrations": [sys.executable, "manage.py", "makemigrations", "--check", "--dry-run"],
        "tests": PYTEST,
    }
    if IS_QUICK:
        steps = {name: steps[name] for name in ("lint", "format")}
        steps["quick tests"] = [*PYTEST, "-m", "not slow"]
    environment = os.environ | {"GETAWAY_DATA": scratch, "DATABASE_URL": "", "REDIS_URL": ""}

    def run(name, command, **extra):
        print(f"\n== {name}", flush=True)
        return subprocess.call(command, env=environment | extra)

    failed = [name for name, command in steps.items() if run(name, command)]
    again = "database tests on PostgreSQL"
    if IS_QUICK:
        print("\nLeft out the slow tests, PostgreSQL, and the checks of types and imports.")
    elif POSTGRES_URL:
        if run(again, [*PYTEST, "-m", "django_db"], TEST_ON_POSTGRES="1") not in (
            0,
            NO_TESTS_SELECTED,
        ):
            failed.append(again)
    else:
        print(f"\nSkipped the {again}. {NO_POSTGRES}")
        if "--no-skips" in sys.argv:
            failed.append(again)
    print(f"\nFailed: {', '.join(failed)}." if failed else "\nAll checks passed.")
    return bool(failed)


with TemporaryDirectory() as folder:
    sys.exit(main(folder))
