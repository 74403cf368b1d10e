"""The demo: a real referee at a simulated table."""
