import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO

from django.core.management import CommandError, CommandParser

from engine.outside import limits
from engine.series import Contestant, PlayedDeal, Series
from getaway.management import base, contestants

MOST_DEALS = 10**12
# Compiled code cannot be interrupted, so Ctrl-C is heard only between two calls.
SECONDS_A_CALL = 0.1
FAULTS_TO_SHOW = 5


class Command(base.Command):
    help = "Play deals between bots at one table, in the order given. Needs no server."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_play_arguments(
            parser, most_deals=MOST_DEALS, bot_is="a bot's name, FILE.py or exec:COMMAND"
        )
        parser.add_argument("--records", type=Path, metavar="FILE", help="write every deal here")

    def handle(self, *, bots: list[str], deals: int, seed: int | None, **options: Any) -> None:
        rules = base.parse_rules(options["rule"])
        seed = secrets.randbits(128) if seed is None else seed
        by_name = {name: contestants.named(name) for name in dict.fromkeys(bots)}
        table = Series.at_one_table([by_name[name] for name in bots], rules, seed)
        self.compile_the_engine(with_master=Contestant("master") in by_name.values())

        # What a Python bot prints must not end up in the JSON.
        with _writing(options["records"]) as records, table, redirect_stdout(sys.stderr):
            started = time.perf_counter()
            played, withdrawn = self._play(table, len(bots), deals, records)
            seconds = time.perf_counter() - started

        self._report(table, bots, played, seconds, as_json=options["json"])
        if withdrawn is not None:
            raise CommandError(f"{bots[withdrawn]} keeps failing, so play stopped early.")

    def _play(
        self, table: Series, seats: int, deals: int, records: TextIO | None
    ) -> tuple[int, int | None]:
        """Returns the deals played, and the seat of the bot that failed too often, if one did."""
        strikes = [0.0] * seats
        last_fault = [0] * seats
        for numbers in table.strides(range(deals), seconds=SECONDS_A_CALL):
            for deal in table.play(numbers, keep=numbers if records else ()):
                if records:
                    print(deal.record.to_json(), file=records)
                if deal.incident:
                    seat = deal.incident.forfeit.seat
                    if table.tally.forfeits.sum() <= FAULTS_TO_SHOW:
                        self._show_fault(deal)
                    good_deals, last_fault[seat] = deal.number - last_fault[seat], numbers.stop
                    strikes[seat] = limits.strikes_after(strikes[seat], deals=good_deals) + 1
                    if strikes[seat] >= limits.FORFEITS_TO_WITHDRAW and numbers.stop < deals:
                        return numbers.stop, seat
        return deals, None

    def _show_fault(self, deal: PlayedDeal) -> None:
        assert deal.incident
        (seat, reason), output, _ = deal.incident
        self.say(f"{output}Deal {deal.number}: {deal.record.seats[seat]} {reason}, and forfeits.")

    def _report(
        self, table: Series, bots: list[str], deals: int, seconds: float, *, as_json: bool
    ) -> None:
        forfeits = table.tally.forfeits.sum(axis=0)
        losses = (table.tally.losses.sum(axis=0) + forfeits).tolist()
        seats = [
            {"bot": bot, "losses": losses[seat], "forfeits": int(forfeits[seat])}
            for seat, bot in enumerate(bots)
        ]
        if as_json:
            self.print_json({"deals": deals, "seconds": seconds, "seats": seats})
            return
        rows = [
            [str(seat), bot, f"{losses[seat]:,}", f"{losses[seat] / deals:.2%}"]
            + [f"{forfeits[seat]:,}"] * bool(forfeits.any())
            for seat, bot in enumerate(bots)
        ]
        headings = ["Seat", "Bot", "Losses", "Loss rate", "Forfeits"][: len(rows[0])]
        self.print_table(headings, rows, text_column=1)
        self.say(f"{deals:,} deals in {seconds:.2f} s, {deals / seconds:,.0f} a second.")


@contextmanager
def _writing(path: Path | None) -> Iterator[TextIO | None]:
    if path is None:
        yield None
        return
    try:
        with path.open("w", encoding="utf-8") as file:
            yield file
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}. Name another file.") from None
