from games.models.bots import Bot
from games.models.findings import Appraisal, Experiment
from games.models.rooms import OnlineDeal, OnlineMove, Room, Sitter
from games.models.tournaments import Contest, Entry, Replay, Schedule, Tournament
from games.models.work import Batch, Worker

__all__ = [
    "Appraisal",
    "Batch",
    "Bot",
    "Contest",
    "Entry",
    "Experiment",
    "OnlineDeal",
    "OnlineMove",
    "Replay",
    "Room",
    "Schedule",
    "Sitter",
    "Tournament",
    "Worker",
]
