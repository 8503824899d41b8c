"""The database as a whole: migrating, backing up and restoring it."""
