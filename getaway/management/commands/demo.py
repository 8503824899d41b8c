from engine import series
from games.tournaments import services as tournaments
from getaway.management.commands import serve
from league import demo


class Command(serve.Command):
    help = "Like serve, with a public demo league and a bot tournament under way."

    def pages_to_visit(self) -> dict[str, str]:
        if not series.is_compiled():
            self.say("The bots start once the engine has compiled, which happens once.")
        return {
            "The demo league": demo.add_league().get_absolute_url(),
            "A bot tournament": tournaments.start_demo().get_absolute_url(),
            **super().pages_to_visit(),
        }
