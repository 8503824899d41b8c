"""The deals that a tournament keeps, shown move by move."""
