"""Importing old results from people's files. `reading` parses them, with no database."""
