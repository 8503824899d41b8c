"""Two demo leagues with invented people: a family, and a large club.

Losers are drawn at random, so that the first page does not wait for the engine to compile.
"""
