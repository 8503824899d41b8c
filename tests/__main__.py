"""`./run test`: every check, then the tests. Arguments go to pytest."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.needs import NO_POSTGRES, POSTGRES_URL

TOOLS = Path(sys.executable).parent
PYTEST = [sys.executable, "-m", "pytest", "-q", "-rs", *sys.argv[1:]]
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
    environment = os.environ | {"GETAWAY_DATA": scratch, "DATABASE_URL": "", "REDIS_URL": ""}

    def run(name, command, **extra):
        print(f"\n== {name}", flush=True)
        return subprocess.call(command, env=environment | extra)

    failed = [name for name, command in steps.items() if run(name, command)]
    again = "database tests on PostgreSQL"
    if POSTGRES_URL:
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
