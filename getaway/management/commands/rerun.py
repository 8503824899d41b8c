import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from engine import Action, Move
from engine.deal import View
from engine.external import cpu_speed, limits, python_bot
from engine.external.base import CpuFault, ExternalBot, Fault, Usage
from engine.external.message_reader import TranscriptDeal, read_transcript
from engine.external.program import Program
from engine.referee import legal_move
from getaway.management import base, contestants, site_limits

# The same work can take twice as long from one run to the next, so only this much is safe.
SAFE_SHARE_OF_THE_CPU_LIMIT = 0.5
# A bot that was too slow may go on for this many allowances, to show how much too slow it is.
ALLOWANCES_FOR_A_SLOW_BOT = 3
SECONDS_TO_MEASURE_SPEED = 0.1


class Command(base.Command):
    help = "Put a bot through a deal that it forfeited, from the view that its page offers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bot", metavar="BOT", help="FILE.py or exec:COMMAND")
        parser.add_argument("file", type=Path, metavar="VIEW")
        contestants.add_sandbox_argument(parser)

    def handle(self, *, bot: str, file: Path, sandbox: bool, **options: Any) -> None:
        text = base.read_bytes(file).decode("utf-8-sig", errors="replace")
        *earlier, last = read_transcript(text)
        self.compile_the_engine(with_networks=False)
        checker = site_limits.LimitChecker(is_sandboxed=sandbox)
        launcher = contestants.named(bot, as_on_the_site=sandbox).launcher
        if launcher is None:
            raise CommandError(f"{bot} is built in. Name your own bot: FILE.py or exec:COMMAND.")
        if checker.remark:
            self.log(checker.remark)
        slowdown = self._compare_with_the_site(last)
        if earlier:
            self.log(f"First, the deals that it had played since it started: {len(earlier):,}.")

        player = launcher()
        if isinstance(player, Program):
            allowances = ALLOWANCES_FOR_A_SLOW_BOT if _was_too_slow(last) else 1
            player.time_scale = max(slowdown * allowances, 1)
        fault = self._play(player, earlier, last)
        player.usage = _on_the_site(player.usage, slowdown)
        report = checker.report(bot, [player])
        problems = [f"{self._at}: it {fault}."] if fault else []
        if advice := _advice_on_time(player.usage, was_stopped=isinstance(fault, CpuFault)):
            problems.append(advice)
        if problems or report.objections:
            raise CommandError("\n".join([str(report), *problems]))
        self.log(f"{report}\nEvery answer was legal, and in good time.")
        if not sandbox and ":" in bot and not report.caveat:
            self.log("To run it as the site does, add --sandbox.")

    def _compare_with_the_site(self, deal: TranscriptDeal) -> float:
        """How many times as long the same work takes here."""
        if not deal.forfeit:
            return 1
        slowdown = deal.forfeit.cpu_speed / cpu_speed.measure(SECONDS_TO_MEASURE_SPEED)
        self.log(
            f"In this deal on the site, the bot {deal.forfeit.reason}.\n"
            f"This computer has about {1 / slowdown:.0%} of the site’s speed, "
            "so the times below are estimates of what the site would measure."
        )
        return slowdown

    def _play(
        self, player: ExternalBot, earlier: list[TranscriptDeal], last: TranscriptDeal
    ) -> Fault | None:
        try:
            for number, deal in enumerate(earlier, 1):
                self._replay(player, deal, f"Earlier deal {number}, decision", is_shown=False)
            move = self._replay(player, last, "Decision", is_shown=True)
            if move and _was_too_slow(last):
                self._finish(player, last, move)
        except Fault as fault:
            return fault
        except KeyboardInterrupt as interrupt:
            self.log(f"{self._at}: interrupted.\n{python_bot.source_location(interrupt)}".rstrip())
            raise
        finally:
            if printed := player.stop().rstrip():
                self.log(printed)
        return None

    def _replay(
        self, player: ExternalBot, deal: TranscriptDeal, step: str, *, is_shown: bool
    ) -> Move | None:
        """Returns its last move."""
        self._at, move = f"{step} 1", None
        player.begin(deal.as_dealt, deal.seed)
        for number, view in enumerate(deal.decisions, 1):
            self._at = f"{step} {number}"
            move = _ask(player, view)
            if is_shown:
                choices = " ".join(map(str, view.legal_moves))
                self.stdout.write(f"{self._at} of {len(deal.decisions)}: {move}, from {choices}")
        if deal.ending:
            player.end(*deal.ending)
        return move

    def _finish(self, player: ExternalBot, saved: TranscriptDeal, last_move: Move) -> None:
        """The view ends where the site stopped the bot, but the limit is on the whole deal."""
        self.log("The saved view ends here. The bot now finishes the deal, with guessed hands.")
        seat, number = saved.as_dealt.seat, len(saved.decisions)
        deal = saved.decisions[-1].sample(saved.seed)
        deal.play(last_move)
        while not deal.is_over:
            if deal.turn == seat and Action.DRAW not in deal.legal_moves:
                number += 1
                self._at = f"Decision {number}, with guessed hands"
                deal.play(_ask(player, deal.view(seat)))
            else:
                deal.play(deal.suggest("steady"))


def _ask(player: ExternalBot, view: View) -> Move:
    with redirect_stdout(sys.stderr):
        return legal_move(player.move(view), view.legal_moves)


def _was_too_slow(deal: TranscriptDeal) -> bool:
    return bool(deal.forfeit and deal.forfeit.was_too_slow)


def _on_the_site(here: Usage, slowdown: float) -> Usage:
    """Only computing takes another time there. Sleeping does not."""
    cpu = here.cpu_seconds / slowdown
    return Usage(cpu, max(here.waiting_seconds - here.cpu_seconds, 0) + cpu, here.memory_bytes)


def _advice_on_time(usage: Usage, *, was_stopped: bool) -> str:
    safe = limits.CPU_SECONDS * SAFE_SHARE_OF_THE_CPU_LIMIT
    if usage.cpu_seconds <= safe:
        return ""
    if was_stopped:
        return f"It is too slow for the site. Aim for {safe:g} s of CPU time in a deal, or less."
    is_over = usage.cpu_seconds > limits.CPU_SECONDS
    verdict = "too slow for the site" if is_over else "so near the limit that it may forfeit"
    return f"It is {verdict}. To be safe, cut its work to {safe / usage.cpu_seconds:.0%}, or less."
