"""Everything that needs torch. It runs in a process of its own, never in the caller's."""
