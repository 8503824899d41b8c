"""A player's emoji or photo."""
