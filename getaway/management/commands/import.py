import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from getaway.management import base
from getaway.transfer import file_format as league_files
from getaway.transfer import loading
from league.common.names import tidy
from league.imports import previews, summaries
from league.imports import services as imports
from league.imports.previews import Preview
from league.imports.reading.date_sequence import UNDATED
from league.imports.reading.questions import ALL_UNCLEAR, KEYS, SKIP, Inquiry, Question
from league.imports.reading.results import MAX_BYTES
from league.leagues import services as leagues
from league.models import Import, League

MOST_REMARKS, MOST_CHOICES = 30, 20


class Command(base.DatabaseCommand):
    help = "Add old results to a league, creating the league (private) and players as needed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="CSV, TSV, xlsx, ods, BG Stats or .getaway"
        )
        parser.add_argument("--league", required=True, metavar="NAME")
        parser.add_argument(
            "--time-zone", metavar="ZONE", help="of a new league; default: this machine's"
        )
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
        with base.explaining_os_errors(f"Cannot read {file}"), file.open("rb") as opened:
            content = opened.read(MAX_BYTES + 1)
        name = tidy(options["league"])
        if not 0 < len(name) <= 80:
            raise CommandError("Give --league a name of 1 to 80 characters.")

        if league_files.is_league_file(content):
            self._load(content, name, dry_run, as_json=options["json"])
            return

        league = leagues.find(name)
        destination = league or _new_league(name, options["time_zone"])
        if options["time_zone"] not in (None, destination.time_zone):
            raise CommandError(
                f"{name} exists, and its time zone is {destination.time_zone}. "
                "Change that under Settings, or leave out --time-zone."
            )
        preview = previews.of(league=league, content=content, answers=_answers(options))
        if dry_run and not (options["json"] and preview.inquiry.unanswered):
            self._show(preview, self.log if options["json"] else self.stdout.write)
        _require_answers(preview.inquiry)
        if not dry_run:
            self.log(preview.inquiry.reading)
        self._report(preview, dry_run)
        if preview.has_work and not dry_run:
            record = Import(league=destination, file_name=tidy(file.name)[:200])
            imports.run_import(preview=preview, record=record)
        if not (league or options["time_zone"]):
            self.log(
                f"The new league’s time zone is this machine’s, {destination.time_zone}. "
                "For another, use --time-zone or change it under Settings."
            )
        self._sum_up(preview.counts, dry_run, as_json=options["json"])
        if corrected := sum(map(len, (preview.corrections, preview.reordered, preview.to_void))):
            self.log(f"Deals {'to correct' if dry_run else 'corrected'}: {corrected:,}.")

    def _load(self, content: bytes, name: str, dry_run: bool, *, as_json: bool) -> None:
        if leagues.find(name):
            raise CommandError(
                f"This file is a whole league, and {name} exists. Give --league a new name."
            )
        rows = league_files.count_rows(content)
        self.log("This file is a whole league.")
        if not dry_run:
            loading.load(content=content, name=name, organiser=None)
        counts = {key: rows[key] for key in ("deals", "players")}
        counts |= {"already_there": 0, "changed": 0, "gone": 0}
        self._sum_up(counts, dry_run, as_json=as_json)

    def _sum_up(self, counts: dict[str, int], dry_run: bool, *, as_json: bool) -> None:
        if as_json:
            self.print_json(counts)
            return
        self.stdout.write(
            "Deals {verb}: {deals:,}. Players {verb}: {players:,}. Deals already there: "
            "{already_there:,}.".format(verb="to add" if dry_run else "added", **counts)
        )

    def _show(self, preview: Preview, write: Callable[[str], None]) -> None:
        for name, _is_new, deals, losses in summaries.tally(preview):
            write(f"{name}: played {deals:,}, lost {losses:,}")
        for remark, undo in preview.inquiry.remarks.items():
            write(f"{remark} To put it back: {_flag_to_put_back(undo)}." if undo else remark)
        if preview.inquiry.reading:
            write(preview.inquiry.reading)
        for where, cells, deal in summaries.first_rows(preview):
            written = " | ".join(tidy(f"{heading} {cell}")[:80] for heading, cell in cells)
            write(f"  {where}: {written}" + (f"\n    → {deal}" if deal else ""))

    def _report(self, preview: Preview, dry_run: bool) -> None:
        inquiry = preview.inquiry
        undo = "" if dry_run else " If that is wrong, undo this import on the site, and repeat it."
        assumptions = (
            f"{each.text} {'As last time' if each.is_remembered else 'Assumed'}: "
            f"{each.options[each.answer]}.{undo} {_how_to_answer(each)}"
            for each in inquiry.questions.values()
            if each.answer and each.key not in inquiry.answers
        )
        undated = sum(not each.date for each in preview.new_results)
        remarks = [
            *assumptions,
            *([f"New deals with no date: {undated:,}."] if undated else []),
            *(f"Changed. {each}" for each in summaries.changes(preview)),
            *(f"Gone. {each}" for each in summaries.gone(preview)),
            *(() if dry_run else inquiry.remarks),
        ]
        for remark in remarks[:MOST_REMARKS]:
            self.log(remark)
        if len(remarks) > MOST_REMARKS:
            self.log(f"There are {len(remarks) - MOST_REMARKS:,} more remarks like these.")


def _new_league(name: str, time_zone: str | None) -> League:
    usual = leagues.LeagueSettings.usual(name)
    return leagues.unsaved(replace(usual, time_zone=time_zone or usual.time_zone))


def _require_answers(inquiry: Inquiry) -> None:
    if key := inquiry.unknown_column:
        columns = [each for each in inquiry.settings if each.startswith("meaning-")]
        known = ", ".join(columns[:MOST_CHOICES])
        raise CommandError(f"No column goes with {key}. This file has: {known}.")
    if question := inquiry.misanswered:
        given = inquiry.given(question.key)
        raise CommandError(f"{given} is not one of the choices. {_how_to_answer(question)}")
    if unanswered := inquiry.unanswered:
        first, others = unanswered[0], len(unanswered) - 1
        more = f" Questions after this one: {others:,}." if others else ""
        skipping = " Or use --skip-unclear." if SKIP in first.options else ""
        raise CommandError(f"{first.text}\n{_how_to_answer(first)}{skipping}{more}")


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
    if question.key == "year":
        return f"Say with --answer year=YYYY, or year={UNDATED}."
    return f"Say with {_flag(question)}." + (question.prompt and f" {question.prompt}.")


def _flag_to_put_back(question: Question) -> str:
    choices = [each for each in question.options if each != question.answer]
    if len(choices) > 1 and not question.key.startswith("meaning-"):
        return _flag(question)
    return f"--answer {shlex.quote(f'{question.key}={choices[0]}')}"


def _flag(question: Question) -> str:
    key = question.key
    flag = "--game NAME" if key == "game" else f"--answer {shlex.quote(key)}=CHOICE"
    choices = ", ".join(map(shlex.quote, list(question.options)[:MOST_CHOICES]))
    if (unlisted := len(question.options) - MOST_CHOICES) > 0:
        choices += f", and {unlisted:,} more that are not listed here"
    return f"{flag}, from: {choices}"
