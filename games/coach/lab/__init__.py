"""What a house rule would do, found by letting bots play it."""
