from league.models.accounts import Account, Invitation, Token
from league.models.imports import Import, Spelling
from league.models.leagues import League, Season
from league.models.nights import Attendance, Night, Round, Seat, Table, Wish
from league.models.players import Merge, Player
from league.models.results import Change, Deal, Hand, Report

__all__ = [
    "Account",
    "Attendance",
    "Change",
    "Deal",
    "Hand",
    "Import",
    "Invitation",
    "League",
    "Merge",
    "Night",
    "Player",
    "Report",
    "Round",
    "Season",
    "Seat",
    "Spelling",
    "Table",
    "Token",
    "Wish",
]
