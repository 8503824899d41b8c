"""Bots that are not built in: Python classes, and programs that speak the bot protocol."""
