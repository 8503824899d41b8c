class EngineError(ValueError):
    """Input that the engine refuses. The message is fit to show to a person."""


class UnreadableError(EngineError):
    """Not a card, a rule, a bot or a record at all."""


class IllegalError(EngineError):
    """Understood, but against the rules."""
