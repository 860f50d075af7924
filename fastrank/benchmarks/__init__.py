"""How fast the package runs on this machine."""
