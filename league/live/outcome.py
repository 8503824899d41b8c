from league.models import Night
from league.standings import outcome


class Outcome(outcome.Outcome):
    @staticmethod
    def of(night: Night, rows: outcome.Rows) -> outcome.Outcome | None:
        decision = outcome.decide(night)
        return None if decision.undecided else decision
