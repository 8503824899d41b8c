"""Tournaments that repeat."""
