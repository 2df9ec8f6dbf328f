"""Immutable sources of files: a commit, the working tree, a plain folder."""
