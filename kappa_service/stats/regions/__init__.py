"""Agreement on regions: overlaps, matching, and sums by subject. Arrays in, arrays out."""
