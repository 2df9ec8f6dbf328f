"""Who people are, and what they may do in each project."""
