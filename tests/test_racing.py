import pytest

from league.common.errors import Refusal
from league.models import Account
from tests.racing import race

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.postgres]


def test_every_job_reads_before_any_writes():
    def count_then_add(name):
        so_far = Account.objects.count()
        Account.objects.create(username=name)
        return so_far

    assert race(*[lambda name=name: count_then_add(name) for name in "abcdef"]) == [0] * 6
    assert Account.objects.count() == 6


def refuse():
    raise Refusal("No.")


@pytest.mark.parametrize("idler", [Account.objects.count, refuse])
def test_a_job_that_never_locks_or_writes_fails_the_race(idler):
    with pytest.raises(AssertionError, match="job 2 ended without"):
        race(lambda: Account.objects.create(username="a"), idler)


def test_a_jobs_own_error_is_the_one_raised():
    with pytest.raises(ZeroDivisionError):
        race(lambda: Account.objects.create(username="a"), lambda: 1 / 0)
