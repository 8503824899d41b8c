"""The coach: reviews, hints, the daily puzzle and players’ accuracy."""
