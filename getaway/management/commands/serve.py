import signal
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress.server import create_server

from getaway import network, supervisor
from getaway.management import base
from league.services import accounts
from league.sheets.results import MAX_BYTES


class Command(base.DatabaseCommand):
    help = "Run the site, the workers and the clock."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=base.whole_number(0, 65535), default=8000)
        parser.add_argument("--lan", action="store_true", help="let phones on the network in")
        base.add_workers_argument(parser, least=0)

    def handle(self, *, port: int, lan: bool, workers: int, **options: Any) -> None:
        listener = network.listen(port, lan=lan)
        port = listener.getsockname()[1]
        if lan and not settings.SITE_URL:
            self._open_to_home_network(port)
        pages = self.pages_to_visit()
        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=8,
            # Every phone keeps a few idle connections open.
            connection_limit=900,
            asyncore_use_poll=True,
            # Well over the largest import, so that it is the import that explains its limit.
            max_request_body_size=5 * MAX_BYTES,
        )

        # SIGINT too, because a shell starts background jobs with it ignored.
        for request_to_stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(request_to_stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt), ExitStack() as running:
            if workers:
                running.enter_context(supervisor.workers(workers))
            running.enter_context(supervisor.compiling_planner())
            supervisor.start_clock()
            self._announce(settings.SITE_URL or f"http://127.0.0.1:{port}", pages)
            connection.close()
            server.run()
        self.say("Stopped.")

    def pages_to_visit(self) -> dict[str, str]:
        invitation = accounts.set_up_invitation()
        if invitation is None:
            return {}
        return {"Create the first organiser (works once)": invitation.get_absolute_url()}

    def _open_to_home_network(self, port: int) -> None:
        # Phones may know this machine by any address or name.
        settings.ALLOWED_HOSTS = ["*"]
        if address := network.lan_address():
            settings.SITE_URL = f"http://{address}:{port}"
        else:
            self.say("Found no home network. Join one, or set GETAWAY_URL, and start again.")

    def _announce(self, address: str, pages: dict[str, str]) -> None:
        self.stdout.write(f"Getaway is running at {address}/")
        for purpose, path in pages.items():
            self.stdout.write(f"{purpose}: {address}{path}")
        self.stdout.write(f"Its data folder is {settings.DATA_FOLDER}. Press Ctrl-C to stop.")
        self.stdout.flush()
