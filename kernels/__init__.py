"""Numba kernels: arrays and scalars in, arrays out. Callers check every value first."""
