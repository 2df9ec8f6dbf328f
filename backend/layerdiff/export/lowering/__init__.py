"""From source to a `Program`: evaluates a target once more, and keeps the order of events."""
