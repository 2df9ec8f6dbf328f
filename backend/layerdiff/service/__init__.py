"""The capture service: the one process that runs repository code, and how to ask it."""
