"""How live pages and caches learn that something has changed, whichever process changed it."""
