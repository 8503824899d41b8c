"""Tournaments: their plans, their controls and their results."""
