"""The machinery that sets our results beside published ones, whatever the paper."""
