"""Matplotlib figures. None touches pyplot's global state, so they are safe on any thread."""
