"""Playing out seasons."""
