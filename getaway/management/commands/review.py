from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from engine.rules import MAX_PLAYERS
from games.coach import deal_review
from games.coach.choices import shown_chance
from games.coach.deal_review import Review
from games.coach.forms import lineup_in
from games.coach.reasons import reason
from games.narration import Words
from getaway.management import base, record_files
from league.common.errors import Refusal

MOST_DEALS = 10_000


class Command(base.Command):
    help = "Judge one seat's choices in a file of deal records, by what that seat could see."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        seat, line = base.whole_number(0, MAX_PLAYERS - 1), base.whole_number(1, 10**12)
        parser.add_argument("--seat", type=seat, required=True, metavar="S", help="counted from 0")
        parser.add_argument("--line", type=line, metavar="N", help="only this line's deal")
        parser.add_argument("--seed", type=int, default=0, metavar="S", help="for its guesses")
        base.add_json_argument(parser)

    def handle(self, *, file: Path, seat: int, line: int | None, seed: int, **options: Any) -> None:
        self.compile_the_engine()
        records = list(islice(record_files.legal_records(file, only_line=line), MOST_DEALS + 1))
        if len(records) > MOST_DEALS:
            raise CommandError(f"{file} has over {MOST_DEALS:,} deals. Pick one with --line.")
        for number, record in records:
            try:
                deal_review.check_seat(record, seat)
            except Refusal as refusal:
                raise CommandError(f"Line {number}: {refusal}") from None
        reviews = (
            (number, deal_review.review(record, seat, seed=seed, most_choices=None))
            for number, record in records
        )
        if options["json"]:
            self.print_json({"deals": [_as_json(*each) for each in reviews]})
        else:
            for number, review in reviews:
                self._print(number, review)

    def _print(self, line: int, review: Review) -> None:
        names = [str(each) for each in lineup_in(review.record)]
        self.stdout.write(f"Line {line}, {names[review.seat]}. {review.summary}")
        for choice in review.mistakes:
            self.stdout.write(
                f"  Move {choice.number}, a {choice.verdict}: {choice.played} loses "
                f"{shown_chance(choice.after)} of the time, "
                f"and {choice.best} {shown_chance(choice.before)}.\n"
                f"    {reason(choice.options, choice.best, choice.played, Words(names))}"
            )


def _as_json(line: int, review: Review) -> dict[str, Any]:
    choices = [
        {
            "move": choice.number,
            "played": str(choice.played),
            "best": str(choice.best),
            "verdict": choice.verdict,
            "loses": {str(move): round(each, 4) for move, each in choice.options.loses.items()},
        }
        for choice in review.choices
    ]
    return {"line": line, "choices": choices}
