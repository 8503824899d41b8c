"""Nights on which too many losses put a player out, and the last few play a final."""
