"""Keeps the catalogues in step with the source. It is not installed."""
