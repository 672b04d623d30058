"""Reads the command line. Each subcommand has a module, and `hub/` takes over once a hub starts."""
