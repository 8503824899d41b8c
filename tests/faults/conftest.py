import pytest

from tests import needs
from tests.servers import Postgres, Redis
from tests.site import Site


@pytest.fixture
def own_site(tmp_path):
    """On servers that the test may stop, as `own_site.postgres` and `own_site.redis`."""
    if not (needs.PG_CTL and needs.REDIS_SERVER):
        pytest.skip(needs.NO_SERVERS_TO_RESTART)
    with (
        Postgres() as postgres,
        Redis() as redis,
        Site(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url) as site,
    ):
        site.postgres, site.redis = postgres, redis
        yield site
