"""What was learned from one person's photos, and its file."""
