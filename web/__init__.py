"""The Flask app and the `referee` command."""
