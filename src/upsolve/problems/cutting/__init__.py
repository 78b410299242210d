"""Smaller inputs for a problem whose format nobody has described."""
