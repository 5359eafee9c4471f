"""An exported model: its manifest, its settings, and the loaded bundle."""
