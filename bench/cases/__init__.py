"""One file of cases for each feature; see `bench.harness.case`."""
