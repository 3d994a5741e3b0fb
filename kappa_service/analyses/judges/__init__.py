"""The analysis that judges candidates, such as models, against a panel of people."""
