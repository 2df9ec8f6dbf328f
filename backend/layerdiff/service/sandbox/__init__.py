"""Runs untrusted Python under bubblewrap."""
