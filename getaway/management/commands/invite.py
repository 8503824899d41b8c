from typing import Any

from django.conf import settings
from django.core.management import CommandError

from getaway.management import base
from league.accounts import invitations


class Command(base.DatabaseCommand):
    help = "Print the link that creates the operator of a new site."

    def handle(self, **options: Any) -> None:
        invitation = invitations.set_up_invitation()
        if invitation is None:
            raise CommandError("This site has its operator, who can invite others from a league.")
        if not settings.SITE_URL:
            self.log("GETAWAY_URL is not set, so put the site’s address before this:")
        self.stdout.write(f"{settings.SITE_URL}{invitation.get_absolute_url()}")
