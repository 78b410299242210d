"""What the terminal and the pages both show of a failure. It loads no template, so it is quick."""
