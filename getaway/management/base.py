"""What all of this project's commands share: plain errors, --json, and a ready database."""

import json
import os
import secrets
import sqlite3
import sys
from argparse import ArgumentTypeError, _ActionsContainer
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import Error, OperationalError
from rich.console import Console
from rich.table import Table

from engine import EngineError, Rules, UnreadableError
from engine.compiled_parts import ENGINE, RULES
from engine.external.base import HostError
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, STANDARD
from getaway import compiling
from getaway.database import disk_health, migrating
from league.common.errors import Refusal
from league.seating import SeatingError
from league.standings import Standing

MOST_DEALS = 10**12


class Command(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)

        def refuse(message: str) -> NoReturn:
            self._stop(f"{message[0].upper()}{message[1:]}.\nSee {parser.prog} --help.")

        parser.error = refuse  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            self.prepare()
            super().execute(*args, **options)
        except (CommandError, EngineError, HostError, Refusal, SeatingError) as error:
            self._stop(str(error))
        except (Error, OSError, sqlite3.Error) as error:
            if fault := disk_health.record_error(error):
                self._stop(fault.message)
            if not isinstance(error, OperationalError):
                raise
            self._stop(
                f"Cannot use the database: {str(error).splitlines()[0]}\n"
                "Check DATABASE_URL, or the data folder if that is unset."
            )

    def prepare(self) -> None:
        """Runs before `handle`."""

    def log(self, message: str) -> None:
        """Progress and remarks go to standard error, which leaves standard output for results."""
        print(message, file=sys.stderr, flush=True)

    def compile_the_engine(self, *, with_networks: bool = True) -> None:
        from engine import series  # late, since it loads numba

        compiling.now(ENGINE if with_networks else [RULES], self.log)
        series.compile_now(with_networks=with_networks)

    def print_json(self, result: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(result))

    def print_table(self, headings: list[str], rows: list[list[str]], *, text_column: int) -> None:
        table = Table(box=None)
        for index, heading in enumerate(headings):
            table.add_column(heading, justify="left" if index == text_column else "right")
        for row in rows:
            table.add_row(*row)
        Console(markup=False, emoji=False, highlight=False).print(table)

    def print_standings(self, standings: Sequence[Standing[Any]]) -> None:
        rows = [
            [
                str(row.rank or "-"),
                str(row.who),
                f"{row.deals:,}",
                f"{row.losses:,}",
                f"{float(row.loss_rate):.2%}",
                f"{float(row.expected):,.1f}",
                f"{float(row.score):.2f}",
            ]
            for row in standings
        ]
        headings = ["Rank", "Name", "Deals", "Losses", "Loss rate", "Expected", "Score"]
        self.print_table(headings, rows, text_column=1)

    def _stop(self, message: str) -> NoReturn:
        self.log(message)
        sys.exit(1)


class DatabaseCommand(Command):
    """Creates or migrates the database first, so that it works on an empty data folder."""

    # A command that may run on another machine must not change the tables under a running site.
    may_upgrade = True

    def prepare(self) -> None:
        migrating.make_ready(may_upgrade=self.may_upgrade)


@contextmanager
def explaining_os_errors(failure: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"{failure}: {error.strerror}. {advice}".rstrip()) from None


def read_bytes(path: Path, *, most: int = 10_000_000) -> bytes:
    with explaining_os_errors(f"Cannot read {path}"), path.open("rb") as file:
        content = file.read(most + 1)
    if len(content) > most:
        raise CommandError(f"{path} is over the limit of {most:,} bytes.")
    return content


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if not (digits.isdecimal() and len(digits) < 50 and least <= int(digits) <= most):
            raise ArgumentTypeError(
                f"give a whole number from {least} to {most:,}, not {text!r:.30}"
            )
        return int(digits)

    return parse


table_size = whole_number(MIN_PLAYERS, MAX_PLAYERS)


def add_json_argument(parser: CommandParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_workers_argument(parser: CommandParser, *, least: int) -> None:
    parser.add_argument(
        "--workers",
        type=whole_number(least, 256),
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="processes that play bot tournaments (default: one a core, up to four)",
    )


def add_play_arguments(parser: CommandParser, *, bot_is: str, how_many: int | str = "+") -> None:
    parser.add_argument("bots", nargs=how_many, metavar="BOT", help=bot_is)
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed plays the same deals")
    add_rules_argument(parser, "--rule", "a house rule, such as take_hand=any_time")
    add_json_argument(parser)


def add_only_argument(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--only",
        type=whole_number(0, MOST_DEALS),
        metavar="NUMBER",
        help="play one deal of that --seed again, and tell it move by move",
    )


def seed_to_play(options: dict[str, Any]) -> int:
    if options["seed"] is None and options["only"] is not None:
        raise CommandError("Give the --seed that the deal was played with.")
    # A random seed is short enough to type again.
    return secrets.randbelow(10**9) if options["seed"] is None else int(options["seed"])


def how_to_replay(deals: Sequence[int], seed: int) -> str:
    return f"{', '.join(map(str, deals))}. To see one: --seed {seed} --only {deals[0]}"


def add_rules_argument(parser: CommandParser, flag: str, meaning: str) -> None:
    parser.add_argument(
        flag, action="append", default=[], metavar="NAME=VALUE", help=f"{meaning}; may be repeated"
    )


def parse_rules(pairs: list[str], *, otherwise: Rules = STANDARD) -> Rules:
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise UnreadableError(f"Write a rule as NAME=VALUE, such as trump=none, not {pair!r}.")
        if values.setdefault(name, value) != value:
            raise UnreadableError(f"The rule {name} is given two values. Choose one.")
    return Rules.from_dict(otherwise.to_dict() | values)
