"""From labelled photos to gammas and embeddings."""
