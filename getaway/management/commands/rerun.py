import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from engine.outside import protocol
from engine.outside.guest import Fault
from engine.referee import legal_move
from getaway.management import base, contestants


class Command(base.Command):
    help = "Put a bot through a deal that it forfeited, from the view that its page offers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bot", metavar="BOT", help="FILE.py or exec:COMMAND")
        parser.add_argument("file", type=Path, metavar="VIEW")

    def handle(self, *, bot: str, file: Path, **options: Any) -> None:
        text = base.read_bytes(file).decode("utf-8-sig", errors="replace")
        (as_dealt, *views), seed = protocol.read_transcript(text)
        guest = contestants.guest_named(bot)
        guest.begin(as_dealt, seed)
        try:
            for number, view in enumerate(views, 1):
                with redirect_stdout(sys.stderr):
                    move = legal_move(guest.move(view), view.legal_moves)
                choices = " ".join(map(str, view.legal_moves))
                self.stdout.write(f"Decision {number} of {len(views)}: {move}, from {choices}")
        except Fault as fault:
            raise CommandError(f"{guest.dismiss()}Decision {number}: it {fault}.") from None
        finally:
            guest.dismiss()
        self.say("Every answer was legal.")
