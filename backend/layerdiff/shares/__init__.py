"""Share links: one review or graph, frozen, for someone who has no account."""
