"""Sample designs and landscape features."""
