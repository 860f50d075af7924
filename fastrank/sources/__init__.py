"""Any source as cells of text, with nothing known yet of games."""
