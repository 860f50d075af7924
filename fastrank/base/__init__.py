"""What every layer uses: errors, checks, names, wording, frames and files."""
