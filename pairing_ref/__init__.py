"""The mathematics: fields, curves, pairings, protocols, encodings and test vectors."""
