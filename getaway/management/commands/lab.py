from typing import Any

from django.core.management import CommandError, CommandParser

from engine import Rules
from games.coach.lab import comparing
from games.coach.lab.comparing import Finding
from games.coach.lab.forms import USUAL_PLAYERS
from getaway.management import base
from league.common import house_rule_labels

_BAR_WIDTH = 20


class Command(base.DatabaseCommand):
    help = "Show what a change of house rules would do, by letting bots play both."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--players", type=base.table_size, default=USUAL_PLAYERS, metavar="N")
        base.add_rules_argument(parser, "--rule", "a house rule of both games")
        base.add_rules_argument(parser, "--versus", "what the second game plays instead")
        base.add_json_argument(parser)

    def handle(self, *, players: int, rule: list[str], versus: list[str], **options: Any) -> None:
        first = base.parse_rules(rule)
        second = base.parse_rules(versus, otherwise=first)
        if first == second:
            raise CommandError("The two games are the same. Add a change: --versus trump=thrown.")
        self.compile_the_engine()
        findings = comparing.compare(first, second, players)
        if options["json"]:
            self.print_json(_as_json(first, second, players, findings))
            return
        self.stdout.write(
            f"A: {house_rule_labels.summary(first)}\nB: {house_rule_labels.summary(second)}"
        )
        for finding in findings:
            self.stdout.write(f"\n{finding.title}. B: {finding.verdict}.\n{finding.measure.unit}:")
            for label, (estimate, value, interval) in zip("AB", finding.bars, strict=True):
                bar = "#" * round(_BAR_WIDTH * estimate.value / finding.axis[1])
                self.stdout.write(f"  {label} {bar:<{_BAR_WIDTH}} {value:>6} ({interval})")
        self.stdout.write(f"\nAn equal share of the losses is {1 / players:.1%}.")
        self.stdout.write(comparing.method(players))


def _as_json(first: Rules, second: Rules, players: int, findings: list[Finding]) -> dict[str, Any]:
    return {
        "players": players,
        "method": comparing.method(players),
        "first": {"rules": first.to_dict(), **{x.key: x.first._asdict() for x in findings}},
        "second": {"rules": second.to_dict(), **{x.key: x.second._asdict() for x in findings}},
    }
