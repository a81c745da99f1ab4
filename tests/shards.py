import pandas as pd


def computed(shards):
    """The table that a shard dataset would load."""
    return pd.concat([shard.compute() for shard in shards], ignore_index=True)
