"""A study: the ratings of a request as arrays, with their kind, levels, raters, clusters, groups and rounds."""
