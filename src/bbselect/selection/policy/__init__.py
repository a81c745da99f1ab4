"""Train the policy of the optimizer `auto` by trial and error, on generated problems."""
