"""Behaviour: the core, its bus, extensions, peripherals and probes."""
