"""Programs that read and write named files, in place of standard input and output."""
