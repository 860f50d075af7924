"""What calls return, and its forms as text and as files."""
