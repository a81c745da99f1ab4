"""Kedro hooks that check a run before it starts, and keep records while it goes on."""
