"""What leaves the site for the family chat: pictures, links, and the league as one file."""
