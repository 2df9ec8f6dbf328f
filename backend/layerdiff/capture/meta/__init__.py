"""Interprets a program on the meta device. Only the worker process imports this."""
