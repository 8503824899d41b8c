"""Bots: uploading and registering them, their pages, and the ladder."""
