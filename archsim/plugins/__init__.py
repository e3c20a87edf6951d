"""The interfaces from which every platform is built: extensions, peripherals and probes."""
