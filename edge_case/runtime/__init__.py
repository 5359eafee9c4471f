"""What runs beside a bundle: adaptation, heads, profiles and libraries. NumPy only."""
