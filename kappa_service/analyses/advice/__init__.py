"""What to fix first: the sentences that lead a page, from the tests in stats/advice/."""
