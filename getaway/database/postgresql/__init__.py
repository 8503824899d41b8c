"""Django's PostgreSQL backend, except that it gives up on a server that has stopped answering."""
