import shlex
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from getaway.management import base
from league.common.names import tidy
from league.leagues import services as leagues
from league.models import Import
from league.sheets import imports, previews
from league.sheets.reading.inquiry import ALL_UNCLEAR, KEYS, SKIP, Inquiry, Question
from league.sheets.reading.results import MAX_BYTES

MOST_REMARKS = 30


class Command(base.DatabaseCommand):
    help = "Add old results to a league, creating the league (private) and players as needed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="CSV, TSV, xlsx, ods or BG Stats"
        )
        parser.add_argument("--league", required=True, metavar="NAME")
        parser.add_argument("--game", metavar="NAME", help="which game of a BG Stats export")
        parser.add_argument(
            "--answer",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="settle something that the file leaves unclear; may be repeated",
        )
        parser.add_argument("--skip-unclear", action="store_true", help="leave unclear rows out")
        parser.add_argument("--dry-run", action="store_true", help="only say what would be added")
        base.add_json_argument(parser)

    def handle(self, *, file: Path, dry_run: bool, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                content = opened.read(MAX_BYTES + 1)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        name = tidy(options["league"])
        if not 0 < len(name) <= 80:
            raise CommandError("Give --league a name of 1 to 80 characters.")

        league = leagues.find(name)
        preview = previews.of(league=league, content=content, answers=_answers(options))
        self._report(preview.inquiry, dry_run)
        outcome = preview.counts
        if preview.new_results and not dry_run:
            league = league or leagues.unsaved(leagues.LeagueSettings.usual(name))
            record = Import(league=league, file_name=tidy(file.name)[:200])
            imports.carry_out(preview=preview, record=record)

        if options["json"]:
            self.print_json(outcome)
        else:
            self.stdout.write(
                "Deals {verb}: {deals:,}. Players {verb}: {players:,}. Deals already there: "
                "{already_there:,}.".format(verb="to add" if dry_run else "added", **outcome)
            )

    def _report(self, inquiry: Inquiry, dry_run: bool) -> None:
        if question := inquiry.misanswered:
            given = inquiry.answers[question.key].strip()
            raise CommandError(f"{given} is not one of the choices. {_how_to_answer(question)}")
        if unanswered := inquiry.unanswered:
            first, others = unanswered[0], len(unanswered) - 1
            more = f" Questions after this one: {others:,}." if others else ""
            skipping = " Or use --skip-unclear." if SKIP in first.options else ""
            raise CommandError(f"{first.text}\n{_how_to_answer(first)}{skipping}{more}")

        undo = "" if dry_run else " If that is wrong, undo this import on the site, and repeat it."
        assumptions = (
            f"{each.text} Assumed: {each.options[each.answer]}.{undo} {_how_to_answer(each)}"
            for each in inquiry.questions.values()
            if each.answer and each.key not in inquiry.answers
        )
        remarks = [*assumptions, *inquiry.remarks]
        for remark in remarks[:MOST_REMARKS]:
            self.say(remark)
        if len(remarks) > MOST_REMARKS:
            self.say(f"There are {len(remarks) - MOST_REMARKS:,} more remarks like these.")


def _answers(options: dict[str, Any]) -> dict[str, str]:
    answers = {}
    for pair in options["answer"]:
        key, equals, value = pair.partition("=")
        if not equals:
            raise CommandError(
                f"Write an answer as KEY=VALUE, such as dates=day-first, not {pair!r}."
            )
        if not KEYS.fullmatch(key.casefold()):
            raise CommandError(f"No question is called {key}. Use --dry-run to see this file’s.")
        answers[key.casefold()] = value
    if options["game"]:
        answers["game"] = options["game"]
    if options["skip_unclear"]:
        answers[ALL_UNCLEAR] = SKIP
    return answers


def _how_to_answer(question: Question) -> str:
    flag = (
        "--game NAME" if question.key == "game" else f"--answer {shlex.quote(question.key)}=CHOICE"
    )
    choices = ", ".join(map(shlex.quote, list(question.options)[:20]))
    return f"Say with {flag}, from: {choices}."
