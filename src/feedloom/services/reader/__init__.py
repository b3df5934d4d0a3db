"""What a reader at the terminal follows, browses and reads."""
