"""Moving one league, whole, from this site to another."""
