"""What is worth telling about the deals that count."""
