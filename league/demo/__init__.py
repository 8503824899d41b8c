"""Two leagues to look round, with invented people: a family, and a club that fills a hall.

The losers are drawn, not played for, so that the first page need not wait for the engine.
"""
