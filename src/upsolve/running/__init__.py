"""Building and running programs under limits. Nothing here knows what a problem is."""
