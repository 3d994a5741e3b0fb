"""Pairwise votes and rankings, from sheets and from tools' exports."""
