"""The checks of scripts, stylesheets and templates. `python -m tests.frontend` runs them."""
