"""What every other part builds on: errors, reading, writing, and the contracts of a puzzle."""
