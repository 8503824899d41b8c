class Refusal(Exception):  # noqa: N818
    """Something asked for that cannot be done. The message says why, and what to do instead."""
