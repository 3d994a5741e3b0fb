"""Works out how a sheet's ratings are laid out.

    columns -> a `Profile` -> each `Layout` proposes readings -> `decide` picks one or asks -> the layout reads it

A layout is one file with a `propose` that raises nothing and a `read` that guesses nothing. `planner.py` lists them.
"""
