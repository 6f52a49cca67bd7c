"""Which gene drives the difference between the groups, and the drugs that act on it."""
