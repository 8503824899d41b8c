import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

from django.core.management import CommandError, CommandParser
from django.template.defaultfilters import pluralize

from engine.bots import any_has_a_network
from engine.external import limits, python_bot
from engine.external.base import ExternalBot
from engine.rules import check_table_size
from engine.series import PlayedDeal, Series
from games.tournaments.replays import steps
from games.tournaments.statistics.analysis import wilson
from getaway.management import base, contestants, site_limits

# Compiled code cannot be interrupted, so Ctrl-C takes effect only between two calls.
SECONDS_A_CALL = 0.1
FAULTS_TO_SHOW = LOSSES_TO_NAME = 5


class Command(base.Command):
    help = "Play deals between bots at one table, in the order given. Needs no server."

    def add_arguments(self, parser: CommandParser) -> None:
        amount = parser.add_mutually_exclusive_group(required=True)
        amount.add_argument("--deals", type=base.whole_number(1, base.MOST_DEALS), metavar="N")
        base.add_only_argument(amount)
        base.add_play_arguments(parser, bot_is="a bot's name, FILE.py or exec:COMMAND")
        parser.add_argument("--records", type=Path, metavar="FILE", help="write every deal here")
        contestants.add_sandbox_argument(parser)

    def handle(self, *, bots: list[str], sandbox: bool, **options: Any) -> None:
        rules, only = base.parse_rules(options["rule"]), options["only"]
        seed = base.seed_to_play(options)
        check_table_size(len(bots))
        numbers = range(options["deals"]) if only is None else range(only, only + 1)

        # The engine comes first, or its memory and its loading would be charged to a bot.
        self.compile_the_engine(with_networks=any_has_a_network(bots))
        checker = site_limits.LimitChecker(is_sandboxed=sandbox)
        by_name = {
            name: contestants.named(name, as_on_the_site=sandbox) for name in dict.fromkeys(bots)
        }
        table = Series.at_one_table([by_name[name] for name in bots], rules, seed)
        if checker.remark:
            self.log(checker.remark)

        self._first_lost: dict[int, list[int]] = {
            seat: [] for seat, name in enumerate(bots) if by_name[name].launcher
        }

        # What a Python bot prints must not end up in the JSON.
        with _writing(options["records"]) as records, table, redirect_stdout(sys.stderr):
            started = time.perf_counter()
            try:
                played, withdrawn = self._play(
                    table, numbers, records, is_narrated=only is not None
                )
            except KeyboardInterrupt as interrupt:
                self._report_interrupt(table, bots, seed, numbers.start, interrupt)
                raise
            seconds = time.perf_counter() - started

        reports = {
            name: checker.report(name, _copies_of(name, table, bots))
            for name, contestant in by_name.items()
            if contestant.launcher
        }
        seats = _seats(table, bots, played, reports)
        if options["json"]:
            self.print_json(
                {"deals": played, "seconds": seconds, "seed": str(seed), "seats": seats}
            )
        elif only is None:
            self._report(seats, played, seconds, seed)
        for report in reports.values():
            self.log(str(report))
        if withdrawn is not None:
            raise CommandError(f"{bots[withdrawn]} keeps failing, so play stopped early.")
        if sandbox and table.tally.forfeits.any():
            raise CommandError("On the site, a bot fails its trial by a single forfeit.")

    def _play(
        self, table: Series, deals: range, records: TextIO | None, *, is_narrated: bool
    ) -> tuple[int, int | None]:
        """Returns the deals played, and the seat of the bot that failed too often, if one did."""
        strikes, last_fault = defaultdict[int, float](float), defaultdict[int, int](int)
        to_name = Counter(dict.fromkeys(self._first_lost, LOSSES_TO_NAME))
        for numbers in table.chunks(deals, seconds=SECONDS_A_CALL):
            for deal in table.play(numbers, numbers if records or is_narrated else (), to_name):
                if records:
                    print(deal.record.to_json(), file=records)
                if is_narrated:
                    self._narrate(deal, table)
                if deal.incident:
                    seat = deal.incident.forfeit.seat
                    if table.tally.forfeits.sum() <= FAULTS_TO_SHOW:
                        self.log(f"{contestants.describe_forfeit(deal)}, and forfeits.")
                    good_deals, last_fault[seat] = deal.number - last_fault[seat], numbers.stop
                    strikes[seat] = limits.strikes_after(strikes[seat], deals=good_deals) + 1
                    if strikes[seat] >= limits.FORFEITS_TO_WITHDRAW and numbers.stop < deals.stop:
                        return numbers.stop, seat
                elif (lost := self._first_lost.get(deal.record.loser)) is not None:
                    lost += [deal.number][: LOSSES_TO_NAME - len(lost)]
        return len(deals), None

    def _narrate(self, deal: PlayedDeal, table: Series) -> None:
        for seat, name in enumerate(deal.record.seats):
            for printed in filter(None, (each.printed() for each in table.copies_of(seat))):
                self.log(f"{name} printed:\n{printed.rstrip()}")
        self.log(steps.as_text(deal.record))

    def _report_interrupt(
        self, table: Series, bots: list[str], seed: int, first: int, interrupt: KeyboardInterrupt
    ) -> None:
        played = int(table.tally.losses.sum() + table.tally.forfeits.sum())
        number = first + played
        self.log(f"Interrupted in deal {number}. To play it again: --seed {seed} --only {number}")
        places = [python_bot.source_location(interrupt)]
        places += (player.stop() for seat in range(len(bots)) for player in table.copies_of(seat))
        for place in filter(None, places):
            self.log(place.rstrip())

    def _report(self, seats: list[dict[str, Any]], deals: int, seconds: float, seed: int) -> None:
        rows = [
            [
                str(number),
                seat["bot"],
                f"{seat['losses']:,}",
                f"{seat['losses'] / deals:.2%}",
                "{:.2%} to {:.2%}".format(*seat["interval"]),
                f"{seat['forfeits']:,}",
            ]
            for number, seat in enumerate(seats)
        ]
        headings = ["Seat", "Bot", "Losses", "Loss rate", "95% interval", "Forfeits"]
        if not any(seat["forfeits"] for seat in seats):
            headings, rows = headings[:-1], [row[:-1] for row in rows]
        self.print_table(headings, rows, text_column=1)
        rate = deals / seconds
        speed = f"{rate:,.1f}" if rate < 10 else f"{rate:,.0f}"
        amount = f"{deals:,} deal{pluralize(deals)}"
        self.log(f"{amount} in {seconds:.2f} s, {speed} a second, with --seed {seed}.")
        for seat, lost in self._first_lost.items():
            if lost:
                self.log(f"First deals lost by seat {seat}: {base.how_to_replay(lost, seed)}")


def _copies_of(name: str, table: Series, bots: list[str]) -> list[ExternalBot]:
    return [each for seat, bot in enumerate(bots) if bot == name for each in table.copies_of(seat)]


def _seats(
    table: Series, bots: list[str], deals: int, reports: dict[str, site_limits.LimitReport]
) -> list[dict[str, Any]]:
    forfeits = table.tally.forfeits.sum(axis=0)
    losses = (table.tally.losses.sum(axis=0) + forfeits).tolist()
    return [
        {
            "bot": bot,
            "losses": losses[seat],
            "forfeits": int(forfeits[seat]),
            "interval": wilson(losses[seat] / deals, deals),
            "usage": asdict(reports[bot].usage) if bot in reports else None,
        }
        for seat, bot in enumerate(bots)
    ]


@contextmanager
def _writing(path: Path | None) -> Iterator[TextIO | None]:
    if path is None:
        yield None
        return
    with (
        base.explaining_os_errors(f"Cannot write {path}", "Name another file."),
        path.open("w", encoding="utf-8") as file,
    ):
        yield file
