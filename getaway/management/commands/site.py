import socket
import sys
import threading
import webbrowser
from argparse import SUPPRESS
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Any

import segno
from django.conf import settings
from django.core.management import CommandParser
from django.db import connection

from games.queue import liveness
from getaway import compiling, network, supervisor
from getaway.lan import awake
from getaway.lan.address import open_to_home_network
from getaway.management import base
from getaway.serving import server
from league.common import lan_address, public_address

FIREWALL_ADVICE = (
    "If the firewall asks whether Python may accept connections, allow it on private networks: "
    "phones come in that way."
)


class Command(base.DatabaseCommand):
    help = "Run only the pages and the API, with `worker` and `clock` as separate processes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=base.whole_number(0, 65535), default=8000)
        parser.add_argument("--lan", action="store_true", help="let other machines in")
        parser.add_argument("--open", action="store_true", help="open the site in the browser")
        parser.add_argument(
            "--processes",
            type=base.whole_number(1, 1 if sys.platform == "win32" else 64),
            default=server.usual_processes(),
            metavar="N",
            help="processes that serve pages (default: one a core, up to four)",
        )
        # Makes this one of those processes, on the sockets that it has inherited.
        parser.add_argument("--socket", type=int, action="append", dest="inherited", help=SUPPRESS)

    def execute(self, *args: Any, **options: Any) -> None:
        with ExitStack() as running:
            # Before the database is made, which leaves the other cores idle for seconds.
            if options["inherited"] is None:
                self._compilers = running.enter_context(compiling.in_the_background(self.log))
            super().execute(*args, **options)

    def handle(self, *, inherited: list[int] | None, **options: Any) -> None:
        supervisor.stop_cleanly_on_signals()
        if inherited is not None:
            with suppress(KeyboardInterrupt):
                supervisor.stop_with_parent()
                connection.close()
                server.run([socket.socket(fileno=fd) for fd in inherited])
            return
        with suppress(KeyboardInterrupt):
            try:
                self._run(options)
            except network.PortInUseError:
                # Someone who has closed the browser gets it back by another double click.
                if not (options["open"] and liveness.is_clock_running()):
                    raise
                self.log("Getaway is already running, in another window.")
                _open_in_browser(options["port"], self.pages_to_visit())
                return
        self.log("Stopped.")

    def _run(self, options: dict[str, Any]) -> None:
        server.check_settings()
        listener = network.listen(options["port"], lan=options["lan"])
        port = listener.getsockname()[1]
        pages = self.pages_to_visit()
        with ExitStack() as running:
            if options["lan"]:
                self._open_to_home_network(running, port)
            listeners = [listener, *self.start_other_parts(running, options)]
            if options["processes"] > 1:
                running.enter_context(supervisor.site_process(listeners))
            for _ in range(options["processes"] - 1):
                running.enter_context(self.after_compiling(supervisor.site_process(listeners)))
            self._announce(port, pages)
            if options["open"]:
                # Opening it can last until the browser closes.
                threading.Thread(target=_open_in_browser, args=[port, pages], daemon=True).start()
            connection.close()
            if options["processes"] == 1:
                server.run(listeners)
            else:
                # Connections wait at the socket, which this process holds, while one restarts.
                threading.Event().wait()

    def after_compiling(
        self, process: AbstractContextManager[None]
    ) -> AbstractContextManager[None]:
        """Beside the compilers, it would take memory and find no core free."""
        return supervisor.started_when(self._compilers.are_nearly_done, process)

    def pages_to_visit(self) -> dict[str, str]:
        """Links to print. `site` has none, since they can be secret and it writes to a log."""
        return {}

    def start_other_parts(self, running: ExitStack, options: dict[str, Any]) -> list[socket.socket]:
        """Returns any further sockets on which to serve pages."""
        return []

    def _open_to_home_network(self, running: ExitStack, port: int) -> None:
        if not settings.SITE_URL:
            running.enter_context(open_to_home_network(port))
            if not lan_address.stored().is_connected:
                self.log("Found no home network. Phones can join once this computer has.")
            self.log(FIREWALL_ADVICE)
        if settings.KEEPS_AWAKE:
            running.enter_context(awake.during_nights())

    def _announce(self, port: int, pages: dict[str, str]) -> None:
        for_phones = settings.SITE_URL or lan_address.address_for()
        public = public_address.for_links()
        if (public or for_phones) and self.stdout.isatty():
            segno.make_qr(f"{public or for_phones}/").terminal(compact=True, border=2)
        address = for_phones or f"http://127.0.0.1:{port}"
        self.stdout.write(f"Getaway is running at {address}/")
        if public:
            self.stdout.write(f"Its address on the internet is {public}/")
        for purpose, path in pages.items():
            self.stdout.write(f"{purpose}: {address}{path}")
        self.stdout.write(f"Its data folder is {settings.DATA_FOLDER}. Press Ctrl-C to stop.")
        self.stdout.flush()


def _open_in_browser(port: int, pages: dict[str, str]) -> None:
    """At loopback, where a log-in outlasts a new address from the router."""
    address = settings.SITE_URL or f"http://127.0.0.1:{port}"
    webbrowser.open(address + next(iter(pages.values()), "/"))
