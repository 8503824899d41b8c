import socket
import threading
from contextlib import ExitStack
from typing import Any

from django.core.management import CommandParser

from getaway import clock, housekeeping, supervisor
from getaway.management import base
from getaway.management.commands import site
from getaway.tunnel import manager as tunnel
from league.accounts import invitations


class Command(site.Command):
    help = "Run the site, the workers and the clock."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        base.add_workers_argument(parser, least=0)

    def pages_to_visit(self) -> dict[str, str]:
        invitation = invitations.set_up_invitation()
        if invitation is None:
            return {}
        return {"Create the first organiser (works once)": invitation.get_absolute_url()}

    def start_other_parts(self, running: ExitStack, options: dict[str, Any]) -> list[socket.socket]:
        running.callback(housekeeping.finish)
        if options["workers"]:
            running.enter_context(self.after_compiling(supervisor.workers(options["workers"])))
        threading.Thread(target=clock.run, name="clock", daemon=True).start()
        listener = running.enter_context(tunnel.running())
        return [listener] if listener else []
