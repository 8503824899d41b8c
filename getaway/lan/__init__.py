"""Being a server on a family's laptop, which sleeps and changes its address."""
