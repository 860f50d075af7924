"""Every value of p at once, and what a game did or could have done."""
