"""The inner loops of single methods, and scoring."""
