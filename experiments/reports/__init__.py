"""Reproduced tables, for people and for programs."""
