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
        checker = site_limits.LimitChecker(is_sandboxed=sandbox)
        launcher = contestants.named(bot, as_on_the_site=sandbox).launcher
        if launcher is None:
            raise CommandError(f"{bot} is built in. Name your own bot: FILE.py or exec:COMMAND.")
        if checker.remark:
            self.say(checker.remark)
        if earlier:
            self.say(f"First, the deals that it had played since it started: {len(earlier):,}.")

        player, fault = launcher(), ""
        try:
            for number, deal in enumerate(earlier, 1):
                self._replay(player, deal, f"Earlier deal {number}, decision", is_shown=False)
            self._replay(player, last, "Decision", is_shown=True)
        except Fault as error:
            fault = f"{self._at}: it {error}."
        except KeyboardInterrupt as interrupt:
            self.say(f"{self._at}: interrupted.\n{python_bot.source_location(interrupt)}".rstrip())
            raise
        finally:
            if printed := player.stop().rstrip():
                self.say(printed)
        report = checker.report(bot, [player])
        if fault or report.objections:
            raise CommandError(f"{report}\n{fault}".rstrip())
        self.say(f"{report}\nEvery answer was legal.")
        if not sandbox and ":" in bot and not report.caveat:
            self.say("To run it as the site does, add --sandbox.")

    def _replay(
        self, player: ExternalBot, deal: TranscriptDeal, step: str, *, is_shown: bool
    ) -> None:
        self._at = f"{step} 1"
        player.begin(deal.as_dealt, deal.seed)
        for number, view in enumerate(deal.decisions, 1):
            self._at = f"{step} {number}"
            with redirect_stdout(sys.stderr):
                move = legal_move(player.move(view), view.legal_moves)
            if is_shown:
                choices = " ".join(map(str, view.legal_moves))
                self.stdout.write(f"{self._at} of {len(deal.decisions)}: {move}, from {choices}")
        if deal.ending:
            player.end(*deal.ending)
