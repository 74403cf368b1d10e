"""The built-in games, a folder each, and the registry that finds them."""
