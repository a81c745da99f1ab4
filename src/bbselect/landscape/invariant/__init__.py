"""Our own features, which a shift or a positive scale of the values leaves unchanged."""
