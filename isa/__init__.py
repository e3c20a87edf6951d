"""What software sees: ARMv6-M decoding, timing tables, extension encodings and memory maps."""
