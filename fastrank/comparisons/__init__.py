"""Rankings side by side, and how sure a rank is."""
