"""A validated request in, its answer out as plain dicts and lists. NaN in an answer is written as null."""
