"""Turns bytes into columns of cells, with one library for each kind of file. Nothing here knows of ratings."""
