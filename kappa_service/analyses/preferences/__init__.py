"""Votes between the answers of two systems, and rankings of several."""
