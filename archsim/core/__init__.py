"""What both engines share: memory, decoded code, the bus and the course of a run."""
