"""What the API and the workers share: projects, and answers about their sources."""
