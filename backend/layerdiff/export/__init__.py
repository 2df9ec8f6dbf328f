"""A model or a review in another form: Python code, Markdown, Mermaid."""
