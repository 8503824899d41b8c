"""Reading results from people's files, and writing them out. Nothing here uses the database."""
