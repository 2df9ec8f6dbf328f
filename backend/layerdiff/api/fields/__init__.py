"""The schema's fields, a module for each topic. Each root field needs a line in `rules.py`."""
