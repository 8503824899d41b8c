"""Balanced seating orders, intervals and verdicts, as pure functions."""
