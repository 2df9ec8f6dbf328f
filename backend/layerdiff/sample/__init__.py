"""The sample project: two small models and a history of instructive changes."""

from layerdiff.sample.repository import create_sample

__all__ = ["create_sample"]
