"""What every server process needs: a socket, logs, metrics and an orderly stop."""
