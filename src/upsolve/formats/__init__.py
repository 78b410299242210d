"""The grammar of an input, which parses, validates, generates and shrinks. It knows no process."""
