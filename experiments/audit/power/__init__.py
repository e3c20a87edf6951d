"""What modelled power traces tell about a secret."""
