"""Probes that show where the cycles go: a profile, a trace and a waveform."""
