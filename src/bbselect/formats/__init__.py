"""The file formats of other programs, and the tables that users bring."""
