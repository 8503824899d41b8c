"""Stories: short sentences about a night, a player or a season, computed from the deals."""
