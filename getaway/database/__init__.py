"""The database as a whole: migrating it, and detecting faults of it or its disk."""
