"""Durable background work: a request is a row in the store, which any worker may take."""
