"""Say in a phrase what each of pflacco's landscape features measures."""

from itertools import product

_MODELS = {
    "lin_simple": "a plane",
    "lin_w_interact": "a plane with products of the variables",
    "quad_simple": "a separable quadratic",
    "quad_w_interact": "a quadratic with products of its terms",
}
_BORDERS = {"lda": "a straight", "qda": "a curved"}
_MATRICES = {
    "cov_x": "the points",
    "cor_x": "the standardised points",
    "cov_init": "the points and their values",
    "cor_init": "the standardised points and values",
}
_LEVELS, _SHARES = (10, 25, 50), (2, 5, 10, 25)

PHRASES = {
    **{
        f"ela_meta.{name}.adj_r2": f"how well {model} fits the values"
        for name, model in _MODELS.items()
    },
    "ela_meta.lin_simple.intercept": "the height of a fitted plane at the origin",
    "ela_meta.lin_simple.coef.min": "a fitted plane's slope along its flattest axis",
    "ela_meta.lin_simple.coef.max": "a fitted plane's slope along its steepest axis",
    "ela_meta.lin_simple.coef.max_by_min": "how much a fitted plane's slope differs between axes",
    "ela_meta.quad_simple.cond": "how much a fitted quadratic's curvature differs between axes",
    "ela_distr.skewness": "how far the values trail off upwards",
    "ela_distr.kurtosis": "how common extreme values are",
    "ela_distr.number_of_peaks": "the number of levels around which the values gather",
    **{
        f"ela_level.mmce_{name}_{level}": (
            f"how badly {border} border separates the lowest {level}% of the points from the rest"
        )
        for (name, border), level in product(_BORDERS.items(), _LEVELS)
    },
    **{
        f"ela_level.lda_qda_{level}": (
            f"how much better a curved border encloses the lowest {level}% than a straight one"
        )
        for level in _LEVELS
    },
    **{
        f"pca.expl_var.{name}": f"the share of directions that hold 90% of the variance of {data}"
        for name, data in _MATRICES.items()
    },
    **{
        f"pca.expl_var_PC1.{name}": f"how much of the variance of {data} lies in one direction"
        for name, data in _MATRICES.items()
    },
    "limo.avg_length": "the steepness of the average slope over the cells of a grid",
    "limo.avg_length_norm": "how far the cells of a grid slope in the same direction",
    "limo.length_mean": "how steep a cell of a grid is on average",
    "limo.length_sd": "how much the steepness differs between the cells of a grid",
    "limo.cor": "how the slopes along different axes go together, over the cells of a grid",
    "limo.cor_norm": "how the parts of a slope's direction go together, over the cells of a grid",
    "limo.ratio_mean": "how much the slope differs between axes, in an average cell of a grid",
    "limo.ratio_sd": "how much the imbalance of the axes' slopes varies over the cells of a grid",
    "limo.sd_ratio_reg": "how much more the slope varies from cell to cell along one axis",
    "limo.sd_ratio_norm": "how much more the direction varies from cell to cell along one axis",
    "limo.sd_mean_reg": "how much the slope varies from cell to cell of a grid",
    "limo.sd_mean_norm": "how much the slope's direction varies from cell to cell of a grid",
    "nbc.nn_nb.sd_ratio": "how little the distance to a lower point varies, as in a single basin",
    "nbc.nn_nb.mean_ratio": "how near a lower point is on average, compared with any neighbour",
    "nbc.nn_nb.cor": "how closely the distance to a lower point follows that to any neighbour",
    "nbc.dist_ratio.coeff_var": "how much the detour to the nearest lower point varies",
    "nbc.nb_fitness.cor": "how little the low points stand out as their neighbours' way down",
    **{
        f"disp.{name}_{average}_{share:02d}": f"how scattered the lowest {share}% of the points are"
        for name, average, share in product(("ratio", "diff"), ("mean", "median"), _SHARES)
    },
    "ic.h_max": "how irregularly rises, falls and flat steps alternate on a walk",
    "ic.eps_s": "how steep the steepest steps of a walk are",
    "ic.eps_max": "the slope at which the steps of a walk look most irregular",
    "ic.eps_ratio": "how steep the typical bump on a walk is",
    "ic.m0": "ruggedness: how often a walk turns between rising and falling",
}
