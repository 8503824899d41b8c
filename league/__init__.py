"""People: leagues, players, nights, seating, results and standings."""
