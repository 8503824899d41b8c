"""The Django project: settings, addresses, the Celery app and the command line."""
