"""One module for each command. A module is loaded only when its command runs."""
