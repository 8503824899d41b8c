"""Getting a tournament played: batches, leases and the workers."""
