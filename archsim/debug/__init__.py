"""Debugging a run with GDB."""
