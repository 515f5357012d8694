"""The default model: one encoder pass, then verbs, roles, scope, mood and focus."""
