"""Firmware sources, building them, reading images, and values to and from bytes."""
