"""Turns a request or files into a call of an analysis. The server, the library and the command share it."""
