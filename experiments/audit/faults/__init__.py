"""What becomes of a result when an instruction is skipped or a bit flips."""
