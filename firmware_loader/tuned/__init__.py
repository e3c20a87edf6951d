"""The `tuned` profile: the framework of `paper`, with the fastest parts that we can write."""
