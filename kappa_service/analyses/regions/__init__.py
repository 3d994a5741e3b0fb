"""The analysis of agreement on regions. Its statistics are in `stats/regions/`."""
