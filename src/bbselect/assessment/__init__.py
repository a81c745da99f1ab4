"""From finished runs to ERT, ECDFs and significance tests. Nothing here runs an optimizer."""
