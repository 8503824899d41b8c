from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from league.common.errors import Refusal


def race(*jobs):
    """Run jobs at the same instant, each on its own connection. A refusal is a result."""
    start = Barrier(len(jobs))

    def run(job):
        connection.ensure_connection()
        start.wait()
        try:
            return job()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
