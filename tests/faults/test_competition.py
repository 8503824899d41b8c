"""A competition on a real site, from its joining link to its podium."""

from collections import Counter
from functools import partial
from signal import SIGKILL

import pytest
import requests

from engine import Rules
from engine.external.python_bot import InProcess, load
from engine.series import Contestant, Match, Series
from games.competitions.rounds import seed_of
from games.tournaments.statistics.orders import round_robin
from tests.faults.test_workers import freeze_in_mid_batch
from tests.faults.watched import SHORT_LEASES, Hold, Watched
from tests.games.competitions.helpers import CRASHES
from tests.games.helpers import DUCKER, bot_that
from tests.site import PATIENCE, descendants, send, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("can_sandbox")]

DEALS = 48
SOUND = {
    "Asha": DUCKER,
    "Bilal": bot_that("return view.legal_moves[-1]"),
    "Chandra": bot_that(),
}
IS_THE_SECOND_FINAL = "(batch.tournament.purpose, batch.tournament.entries.count()) == ('final', 3)"


class Student(requests.Session):
    def __init__(self, name, link):
        super().__init__()
        self.trust_env = False  # no proxy
        self.page = self.get(link, timeout=PATIENCE).url
        self.page = self.submit(name=name, password="a long password").url

    def submit(self, **fields):
        fields["csrfmiddlewaretoken"] = self.cookies["getaway_csrf"]
        return self.post(self.page, fields, timeout=PATIENCE)


class WatchedFinal(Watched):
    """The round robin that has started again without the crashing entry."""

    def __init__(self, site):
        finals = "SELECT id FROM games_tournament WHERE purpose = 'final' ORDER BY id"
        self.site = site
        ((self.id,),) = wait_until(lambda: site.query(finals)[1:], "the final to start again")


def undisturbed_losses(seed):
    """From the engine alone, with the published seed."""
    bots = [
        Contestant(name, partial(InProcess, load(source.encode(), "bot.py")))
        for name, source in SOUND.items()
    ]
    orders, losses = round_robin(len(bots), 3), Counter()
    series = Series(bots, [Match(each, 0) for each in orders], Rules(), seed_of(seed, "final"))
    series.play(range(DEALS))
    for order, lost in zip(orders, series.tally.losses.tolist(), strict=True):
        losses.update({bots[bot].name: count for bot, count in zip(order, lost, strict=True)})
    return losses


def test_a_late_entry_a_crashing_entry_and_a_kill_change_no_total(site):
    site.environment |= SHORT_LEASES
    hold = Hold(site, IS_THE_SECOND_FINAL)
    server, worker = site.serve("--workers", 0), hold.start_worker()
    api = partial(site.api, site.new_token())
    settings = {"name": "Class 9", "table_size": 3, "closes_at": "2099-01-01T00:00Z", "deals": 6}
    made = api("POST competitions/", settings)
    path, link = f"competitions/{made['id']}/", made["join_link"].partition("/competitions/")
    students = {name: Student(name, site.address + "".join(link[1:])) for name in [*SOUND, "Dev"]}

    def ranked():
        return {row["entrant"] for row in api(f"GET {path}")["standings"] if row["rank"]}

    for name in ("Asha", "Bilal", "Dev"):
        students[name].submit(code=SOUND.get(name, DUCKER))
    wait_until(lambda: ranked() == {"Asha", "Bilal", "Dev"}, "a practice round")

    # Dev's bot now has a fault that its trial did not meet, and Chandra only just makes it.
    site.python(f"Bot.objects.filter(entrant__name='Dev').update(source={CRASHES!r})")
    latecomer = api(f"POST {path}entrants/", {"name": "Esha"})["token"]
    api(f"PATCH {path}", {"deals": DEALS})
    students["Chandra"].submit(code=SOUND["Chandra"])
    # The API would refuse a near deadline if the request were slow to arrive.
    site.python(
        "from django.utils.timezone import now; Competition.objects.update(closes_at=now())"
    )
    assert api(f"GET {path}")["status"] == "final"
    late = {"json": {"source": DUCKER}, "headers": {"Authorization": f"Bearer {latecomer}"}}
    assert site.request("POST", f"/api/v1/{path}entries/", **late).status_code == 409

    final = WatchedFinal(site)
    everything = [pid for each in (server, worker) for pid in (each.pid, *descendants(each.pid))]
    freeze_in_mid_batch(final, everything)
    send(SIGKILL, everything)
    hold.release()
    server.wait()
    site.serve_with_worker(2)
    wait_until(lambda: api(f"GET {path}")["status"] == "finished", "the final to end")

    ended = api(f"GET {path}")
    *podium, crashed, too_late = ended["standings"]
    assert final.batches("attempts > 1")
    assert {row["entrant"]: (row["deals"], row["losses"]) for row in podium} == {
        name: (DEALS, losses) for name, losses in undisturbed_losses(ended["seed"]).items()
    }
    assert (crashed["note"], too_late["note"]) == ("withdrawn", "no entry")
    assert ended["seed"] in site.get(f"/{path}")
