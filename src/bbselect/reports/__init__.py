"""What all reports share: the look of figures, and self-contained pages."""
