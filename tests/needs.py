"""What some tests need that a machine may lack, and how to get it."""

import os
import shutil

POSTGRES_URL = os.environ.get("TEST_DATABASE_URL")
REDIS_URL = os.environ.get("TEST_REDIS_URL")
CHROMIUM = os.environ.get("TEST_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)

NO_POSTGRES = "Set TEST_DATABASE_URL to a PostgreSQL server for tests, or run .ci/run on Debian."
NO_REDIS = "Set TEST_REDIS_URL to a Redis server for tests, or run .ci/run on Debian."
NO_CHROMIUM = "Install Chromium (apt install chromium), or set TEST_CHROMIUM to its path."
