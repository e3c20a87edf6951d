"""Whether time, the instruction stream or data addresses depend on a secret."""
