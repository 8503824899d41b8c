"""What leaves the site: pictures and links for a chat, spreadsheets, and the league as one file."""
