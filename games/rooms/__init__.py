"""The online table. docs/architecture.md follows a card through it."""
