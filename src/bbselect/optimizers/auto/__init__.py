"""The optimizer `auto`: episodes of three unlike searches, chosen by a learned policy."""
