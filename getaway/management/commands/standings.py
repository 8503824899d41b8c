from typing import Any

from django.core.management import CommandParser

from getaway.management import base
from league.leagues import services as leagues
from league.leagues.seasons import services as seasons
from league.standings import services as standings


class Command(base.DatabaseCommand):
    help = "Show a league's standings, for all time or for one season."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--league", required=True, metavar="NAME", help="its name or slug")
        parser.add_argument("--season", metavar="NAME")
        base.add_json_argument(parser)

    def handle(self, **options: Any) -> None:
        league = leagues.named(options["league"])
        season = seasons.named(league, options["season"]) if options["season"] else None
        rows = standings.of_league(league, season)
        if not options["json"]:
            self.print_standings(rows)
            return
        listing = [
            {
                "rank": row.rank,
                "name": str(row.who),
                "deals": row.deals,
                "losses": row.losses,
                "expected_losses": float(row.expected),
            }
            for row in rows
        ]
        self.print_json({"standings": listing})
