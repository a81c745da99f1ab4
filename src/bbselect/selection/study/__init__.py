"""The selector study: which selectors are trained, on which problems, and how they score."""
