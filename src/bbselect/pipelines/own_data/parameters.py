from bbselect.formats.own_data.settings import ImportSettings
from bbselect.pipelines.parameters import Parameters


class OwnDataParameters(Parameters, ImportSettings):
    """The parameters under `own_data`."""
