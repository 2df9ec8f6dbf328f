"""A project's stored captures."""
