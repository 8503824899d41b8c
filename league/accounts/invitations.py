from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from league.accounts import services as accounts
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Account, Invitation, League

INVITATION_LASTS = timedelta(days=7)


def set_up_invitation() -> Invitation | None:
    """The invitation that creates the operator's account. None once any account exists."""
    if Account.objects.exists():
        return None
    return Invitation.objects.filter(league=None).first() or Invitation.objects.create()


def invite(*, league: League) -> Invitation:
    return league.invitations.create(expires_at=timezone.now() + INVITATION_LASTS)


def open_invitations() -> QuerySet[Invitation]:
    is_open = Q(expires_at__gt=timezone.now())
    if not Account.objects.exists():
        is_open |= Q(league=None)
    return Invitation.objects.filter(is_open)


@transaction.atomic
def accept(*, invitation: Invitation, account: Account) -> None:
    """Redeem an invitation, which deletes it. `account` may be new and not yet saved."""
    deleted, _ = open_invitations().filter(pk=invitation.pk).delete()
    if not deleted:
        raise Refusal(say("This link has already been used. Ask for a new one."))
    if account.pk is None:
        accounts.check_new_username(account.username)
    if invitation.league is None:
        account.is_superuser = True
    account.save()
    if invitation.league:
        invitation.league.organisers.add(account)
