"""Tours with rules: the keywords, and the searches that keep them or a model's constraints."""
