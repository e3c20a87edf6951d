"""Users' own hardware: platform files, the mistakes in them, and the conformance check."""
