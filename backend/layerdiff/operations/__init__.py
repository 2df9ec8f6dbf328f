"""What every server process needs to be run for real: logs, metrics and an orderly stop."""
