"""GitHub, GitLab and plain git hosts. It knows nothing of the store or the portal."""
