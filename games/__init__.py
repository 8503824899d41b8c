"""Bots and their tournaments."""
