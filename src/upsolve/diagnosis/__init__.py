"""From a failure to its cause: shrinking, crashes and suspect lines."""
