import secrets
from typing import Any

from django.core.management import CommandParser

from engine.rules import MIN_PLAYERS
from getaway import compiling
from getaway.management import base
from league.common.names import parse_names
from league.seating import MAX_PLAYERS, MAX_ROUNDS, SeatingRequest, planner, repeats, table_sizes
from league.seating.compiled_part import PLANNER


class Command(base.Command):
    help = "Plan who sits where, round by round. Needs no database."

    def add_arguments(self, parser: CommandParser) -> None:
        who = parser.add_mutually_exclusive_group(required=True)
        who.add_argument("--players", type=base.whole_number(MIN_PLAYERS, MAX_PLAYERS), metavar="N")
        who.add_argument("--names", nargs="+", metavar="NAME", help="apart, or joined by commas")
        for name, most in (("tables", MAX_PLAYERS), ("rounds", MAX_ROUNDS)):
            parser.add_argument(f"--{name}", type=base.whole_number(1, most), required=True)
        parser.add_argument("--seed", type=int, help="the same seed gives the same plan")
        base.add_json_argument(parser)

    def handle(self, *, tables: int, rounds: int, seed: int | None, **options: Any) -> None:
        names = [str(name) for name in parse_names("\n".join(options["names"] or []))]
        count = options["players"] or len(names)
        table_sizes(count, tables)
        compiling.now([PLANNER], self.log)
        seed = secrets.randbits(63) if seed is None else seed
        plan = planner.plan(
            SeatingRequest(players=range(count), tables=tables, rounds=rounds, seed=seed)
        )

        if options["json"]:
            result: dict[str, Any] = {
                "rounds": [seating.tables for seating in plan],
                "sitting_out": [seating.sitting_out for seating in plan],
            }
            self.print_json(result | {"names": names} if names else result)
            return
        names = names or [str(player) for player in range(count)]
        for number, seating in enumerate(plan, 1):
            self.stdout.write(f"Round {number}")
            groups = {f"Table {n}": table for n, table in enumerate(seating.tables, 1)}
            for title, group in (groups | {"Sitting out": seating.sitting_out}).items():
                if group:
                    self.stdout.write(f"  {title}: {', '.join(names[each] for each in group)}")
        twice = repeats(plan)
        self.log(
            f"Pairs who meet again: {twice.meetings}. "
            f"Players before the same person again: {twice.neighbours}."
        )
