"""The optimizer `auto`: episodes of four unlike searches, chosen by a learned policy."""
