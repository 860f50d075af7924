"""The computations that methods share: a Laplacian solve and an accelerated fixed point."""
