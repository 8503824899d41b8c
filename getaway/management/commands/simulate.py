import secrets
import time
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from engine import series
from engine.series import Series
from getaway.management import base

MOST_DEALS = 10**12
# Compiled code cannot be interrupted, so Ctrl-C is heard only between two calls.
DEALS_A_CALL = 100_000


class Command(base.Command):
    help = "Play deals between bots at one table, in the order given. Needs no database."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_play_arguments(parser, most_deals=MOST_DEALS)
        parser.add_argument("--records", type=Path, metavar="FILE", help="write every deal here")

    def handle(self, *, bots: list[str], deals: int, seed: int | None, **options: Any) -> None:
        rules = base.parse_rules(options["rule"])
        table = Series.at_one_table(bots, rules, secrets.randbits(128) if seed is None else seed)
        if not series.is_compiled():
            self.say("Compiling the engine. This happens once.")
        series.compile_now()

        if options["records"]:
            _write_records(table, deals, options["records"])
        started = time.perf_counter()
        for start in range(0, deals, DEALS_A_CALL):
            table.play(range(start, min(start + DEALS_A_CALL, deals)))
        seconds = time.perf_counter() - started

        results = list(zip(bots, map(sum, zip(*table.tally.losses, strict=True)), strict=True))
        if options["json"]:
            seats = [{"bot": bot, "losses": losses} for bot, losses in results]
            self.print_json({"deals": deals, "seconds": seconds, "seats": seats})
        else:
            rows = [
                [str(seat), bot, f"{losses:,}", f"{losses / deals:.2%}"]
                for seat, (bot, losses) in enumerate(results)
            ]
            self.print_table(["Seat", "Bot", "Losses", "Loss rate"], rows, text_column=1)
            self.say(f"{deals:,} deals in {seconds:.2f} s, {deals / seconds:,.0f} a second.")


def _write_records(table: Series, deals: int, path: Path) -> None:
    try:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{table.record(number).to_json()}\n" for number in range(deals))
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}. Name another file.") from None
