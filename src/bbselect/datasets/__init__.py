"""The dataset types of the catalog. Those that store one file extend kedro-datasets."""
