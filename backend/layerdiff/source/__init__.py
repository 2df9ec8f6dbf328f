"""Parsing, name resolution, model discovery, and who depends on what."""
