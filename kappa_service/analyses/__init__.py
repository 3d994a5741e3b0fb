"""An analysis turns a study into a result. Each is a file, or a folder that starts at its `answer.py`.

`choice.py` picks the `Method` for all of them, and `dispatch/catalogue.py` lists them.
"""
