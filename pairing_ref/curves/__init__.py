"""Elliptic curves: their points, their parameters and their pairings."""
