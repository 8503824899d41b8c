from games.models import Batch
from games.services import playing, results, tournaments


def tournament(deals=6000, **details):
    details = {"bot_names": ["random", "steady"], "table_size": 4, "seed": 7} | details
    return tournaments.create(deals=deals, **details)


def play_everything():
    for _ in range(Batch.objects.count()):
        playing.play_next_batch()


def totals(tournament):
    return {str(row.who): (row.deals, row.losses) for row in results.standings(tournament)}
