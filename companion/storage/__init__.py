"""The data folder: its database, who may use it, backups, and rescue from damage."""
