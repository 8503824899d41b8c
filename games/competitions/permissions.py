"""Who may do what in a competition. Anyone may read its page and its standings."""

from django.contrib.auth.models import AnonymousUser

from games.bots.permissions import may_upload
from games.models import Competition, Entrant
from league.models import Account


def may_create(user: Account | AnonymousUser) -> bool:
    """A competition lets its entrants' code run here, so it takes the right to upload."""
    return isinstance(user, Account) and not user.is_entrant and may_upload(user)


def may_run(user: Account | AnonymousUser, competition: Competition) -> bool:
    return user.is_superuser or competition.organiser_id == user.pk


def entrant_of(user: Account | AnonymousUser, competition: Competition) -> Entrant | None:
    return competition.entrants.filter(account=user).first() if user.is_authenticated else None
