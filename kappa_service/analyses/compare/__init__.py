"""Whether two coefficients differ."""
