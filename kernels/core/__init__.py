"""What other kernels build on: compile options, generators, vectors and ordering."""
