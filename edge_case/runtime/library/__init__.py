"""A person's objects on disk."""
