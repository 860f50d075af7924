"""One file for each command. Each imports the library inside its function."""
