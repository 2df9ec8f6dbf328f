"""Live graphs: a model followed on a branch, with its history and the team's arrangement."""
