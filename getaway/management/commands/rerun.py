import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from engine.external import python_bot
from engine.external.base import ExternalBot, Fault
from engine.external.message_reader import TranscriptDeal, read_transcript
from engine.referee import legal_move
from getaway.management import base, contestants, site_limits


class Command(base.Command):
    help = "Put a bot through a deal that it forfeited, from the view that its page offers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bot", metavar="BOT", help="FILE.py or exec:COMMAND")
        parser.add_argument("file", type=Path, metavar="VIEW")
        contestants.add_sandbox_argument(parser)

    def handle(self, *, bot: str, file: Path, sandbox: bool, **options: Any) -> None:
        text = base.read_bytes(file).decode("utf-8-sig", errors="replace")
        *earlier, last = read_transcript(text)
        self.compile_the_engine(with_master=False)
        judge = site_limits.LimitChecker(is_sandboxed=sandbox)
        invite = contestants.named(bot, as_on_the_site=sandbox).invite
        if invite is None:
            raise CommandError(f"{bot} is built in. Name your own bot: FILE.py or exec:COMMAND.")
        if judge.remark:
            self.say(judge.remark)
        if earlier:
            self.say(f"First, the deals that it had played since it started: {len(earlier):,}.")

        guest, fault = invite(), ""
        try:
            for number, told in enumerate(earlier, 1):
                self._put_through(guest, told, f"Earlier deal {number}, decision", is_shown=False)
            self._put_through(guest, last, "Decision", is_shown=True)
        except Fault as error:
            fault = f"{self._at}: it {error}."
        except KeyboardInterrupt as interrupt:
            self.say(f"{self._at}: interrupted.\n{python_bot.source_location(interrupt)}".rstrip())
            raise
        finally:
            if printed := guest.dismiss().rstrip():
                self.say(printed)
        verdict = judge.verdict(bot, [guest])
        if fault or verdict.objections:
            raise CommandError(f"{verdict}\n{fault}".rstrip())
        self.say(f"{verdict}\nEvery answer was legal.")
        if not sandbox and ":" in bot and not verdict.caveat:
            self.say("To run it as the site does, add --sandbox.")

    def _put_through(
        self, guest: ExternalBot, told: TranscriptDeal, step: str, *, is_shown: bool
    ) -> None:
        self._at = f"{step} 1"
        guest.begin(told.as_dealt, told.seed)
        for number, view in enumerate(told.decisions, 1):
            self._at = f"{step} {number}"
            with redirect_stdout(sys.stderr):
                move = legal_move(guest.move(view), view.legal_moves)
            if is_shown:
                choices = " ".join(map(str, view.legal_moves))
                self.stdout.write(f"{self._at} of {len(told.decisions)}: {move}, from {choices}")
        if told.ending:
            guest.end(*told.ending)
