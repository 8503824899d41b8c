import os
import sys
from contextlib import closing
from typing import Any

from django.core.management import CommandParser
from rich.console import Console

from engine.bots import any_has_a_network
from games.tournaments import plans
from games.tournaments.statistics import sequential
from games.tournaments.statistics.analysis import wilson
from games.tournaments.statistics.paired import Pairs
from games.tournaments.statistics.sequential import SequentialTest, Verdict
from getaway.management import base, comparison, contestants
from getaway.management.comparison import Side

USUAL_DEALS = 20_000


class Command(base.Command):
    help = "Find whether a new bot is better than an old one, on the same cards. Needs no server."

    def add_arguments(self, parser: CommandParser) -> None:
        bot_is = "the new one and then the old: a name, FILE.py or exec:COMMAND"
        base.add_play_arguments(parser, bot_is=bot_is, how_many=2)
        option = parser.add_argument
        option("--field", nargs="+", default=["steady"], metavar="BOT", help="default: steady")
        option("--table-size", type=base.table_size, default=4, metavar="K", help="default: 4")
        option(
            "--deals",
            type=base.whole_number(1, plans.MAX_DEALS),
            default=USUAL_DEALS,
            metavar="N",
            help="at most (default: 20,000)",
        )
        option(
            "--margin",
            type=float,
            default=sequential.DEFAULT_MARGIN,
            metavar="POINTS",
            help="the least gap that matters (default: 1)",
        )
        option(
            "--error-rate",
            type=float,
            default=sequential.DEFAULT_ERROR_RATE,
            metavar="PERCENT",
            help="of a verdict (default: 5)",
        )
        option(
            "--workers",
            type=base.whole_number(1, 256),
            default=os.cpu_count() or 1,
            metavar="N",
            help="default: one a core",
        )
        base.add_only_argument(parser)
        contestants.add_sandbox_argument(parser)

    def handle(self, *, bots: list[str], field: list[str], sandbox: bool, **options: Any) -> None:
        plans.check_test(options["margin"], options["error_rate"])
        plans.check_number_of_bots(len(field) + 1)
        test = SequentialTest(options["table_size"], options["margin"], options["error_rate"])
        rules = base.parse_rules(options["rule"])
        seed = base.seed_to_play(options)
        new, old = (Side(bot, tuple(field), test.table_size, rules, seed, sandbox) for bot in bots)
        self.compile_the_engine(with_networks=any_has_a_network([*bots, *field]))
        if options["only"] is not None:
            for side in (new, old):
                self.log(f"With {side.bot}:")
                self.log(comparison.narrate(side, options["only"]))
            return

        block = test.block(len(new.orders))
        blocks = comparison.in_blocks(
            new, old, deals=options["deals"], block=block, processes=options["workers"]
        )
        with closing(blocks), Console(file=sys.stderr).status("Playing…") as status:
            for pairs in blocks:
                if pairs.verdict(test) != Verdict.UNDECIDED or pairs.are_alike(test):
                    break
                status.update(
                    f"{pairs.deals:,} deals each: {pairs.new.rate:.1%} lost to {pairs.old.rate:.1%}"
                )

        if options["json"]:
            self.print_json(_as_json(bots, pairs, test, seed))
        else:
            self._report(bots, pairs, test, seed)

    def _report(self, bots: list[str], pairs: Pairs, test: SequentialTest, seed: int) -> None:
        (new, old), alone = bots, (pairs.only_new_lost, pairs.only_old_lost)
        rows = [
            [bot, f"{count.losses:,}", f"{count.rate:.2%}", f"{by_itself:,}"]
            for bot, count, by_itself in zip(bots, (pairs.new, pairs.old), alone, strict=True)
        ]
        self.print_table(["Bot", "Losses", "Loss rate", "Only it lost"], rows, text_column=0)
        verdict, (low, high) = pairs.verdict(test), pairs.gain
        if verdict != Verdict.UNDECIDED:
            finding = f"{new} is {verdict} than {old}"
        elif pairs.are_alike(test):
            finding = f"{new} and {old} lose {'nearly ' if pairs.differing else ''}the same deals"
        else:
            finding = "Undecided so far: the test needs more --deals"
        self.stdout.write(f"{finding}, after {pairs.deals:,} deals each, with --seed {seed}.")
        self.stdout.write(f"In 100 deals, {new} loses {_gap(low, high)}, 19 times out of 20.")
        if pairs.setbacks:
            way = base.how_to_replay(pairs.setbacks, seed)
            self.log(f"First deals that only {new} lost: {way}")
        if verdict != Verdict.UNDECIDED:
            self.log(
                f"Bots that are within the margin of each other ({test.margin:g} in 100 deals) can "
                "get either verdict, and stopping early tends to overstate a gap."
            )


def _gap(low: float, high: float) -> str:
    ends = sorted((low, high), key=abs)
    least, most = (f"{abs(100 * gain):.2f} {'more' if gain < 0 else 'fewer'}" for gain in ends)
    return f"between {least} and {most}"


def _as_json(bots: list[str], pairs: Pairs, test: SequentialTest, seed: int) -> dict[str, Any]:
    sides = zip(("new", "old"), bots, (pairs.new, pairs.old), strict=True)
    return {
        "verdict": pairs.verdict(test),
        "deals": pairs.deals,
        "seed": str(seed),
        "differing": pairs.differing,
        "gain": pairs.gain,
        **{
            side: {"bot": bot, "losses": count.losses, "interval": wilson(count.rate, count.deals)}
            for side, bot, count in sides
        },
    }
