"""What the scripts of both papers share. Each paper's setup module puts it on the path."""
