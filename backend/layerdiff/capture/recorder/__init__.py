"""Records one forward call. It imports torch and the standard library, and nothing else."""
