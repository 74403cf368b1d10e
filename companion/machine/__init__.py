"""The computer that the referee runs on: its health, its name, its voice, and the service."""
