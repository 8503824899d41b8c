"""One process of the site: uvicorn, with Django in threads and event streams beside it."""
