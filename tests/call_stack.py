"""A way round a slow spot in Python, which costs the tests about a fifth of their time.

Python keeps its call stack in chunks of 16 kB. It frees one as soon as it is empty, so a loop that
calls across the end of a chunk maps and unmaps memory each time. Under pytest, Django's ORM does.
See https://github.com/python/cpython/issues/142183.
"""


def enlarge_below(function):
    """A frame this large gets a chunk of twice its size, with room for all that it calls."""
    function.__code__ = function.__code__.replace(co_stacksize=2**14)
