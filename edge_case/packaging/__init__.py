"""Put bundles in place: in a folder, or in an app."""
