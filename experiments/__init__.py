"""Published figures beside ours, sweeps, reports and the command line."""
