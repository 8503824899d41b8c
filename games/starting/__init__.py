"""The page that starts a tournament or a schedule."""
