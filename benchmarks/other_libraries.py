"""glum, skglm, celer and pingouin as subjects. Each is declared only where it is installed."""

from contextlib import suppress

from theoremcheck import kinds


def mixed(l1, l2):
    return {"alpha": l1 + 2 * l2, "l1_ratio": l1 / (l1 + 2 * l2 or 1)}


with suppress(ImportError):
    import glum

    def of_glum(kind, family, convention, **options):
        return kind(
            glum.GeneralizedLinearRegressor(family=family),
            name=f"glum, {family}",
            convention=convention,
            careful={"gradient_tol": 1e-10, "max_iter": 1000},
            **{"loss": "mean", "rtol": 1e-5, "weights": True, "most_fits": 1500, **options},
        )

    def ridge(penalty):
        return {"alpha": 2 * penalty}

    glum_logistic = of_glum(kinds.Logistic, "binomial", ridge, offset=True)
    glum_poisson = of_glum(kinds.Poisson, "poisson", ridge, offset=True)
    glum_gamma = of_glum(kinds.Gamma, "gamma", ridge, offset=True)
    glum_elastic_net = of_glum(kinds.ElasticNet, "normal", mixed, loss="half-mean")

DESCENT = {"loss": "half-mean", "rtol": 1e-5, "most_fits": 1500}

with suppress(ImportError):
    import skglm

    # Under stress its default of 50,000 epochs takes many seconds a fit.
    settings = {"parameters": {"max_epochs": 500}, "careful": {"tol": 1e-11, "max_epochs": 50000}}
    skglm_lasso = kinds.Lasso(skglm.Lasso, name="skglm.Lasso", **settings, **DESCENT)
    skglm_elastic_net = kinds.ElasticNet(
        skglm.ElasticNet, name="skglm.ElasticNet", convention=mixed, **settings, **DESCENT
    )

with suppress(ImportError):
    import celer

    careful = {"tol": 1e-14, "max_iter": 200}
    celer_lasso = kinds.Lasso(celer.Lasso, name="celer.Lasso", careful=careful, **DESCENT)

with suppress(ImportError):
    import pingouin

    def p_of(table):
        return table.filter(regex="^p.val").iloc[0, 0]

    pingouin_ttest = kinds.TwoSampleTest(lambda x, y: p_of(pingouin.ttest(x, y)), assumes="normal")
    pingouin_mwu = kinds.TwoSampleTest(lambda x, y: p_of(pingouin.mwu(x, y)), assumes="same-law")
    pingouin_wilcoxon = kinds.OneSampleTest(
        lambda x: p_of(pingouin.wilcoxon(x)), assumes="symmetric"
    )
    pingouin_corr = kinds.IndependenceTest(lambda x, y: p_of(pingouin.corr(x, y)))
    pingouin_holm = kinds.PAdjust(lambda p: pingouin.multicomp(p, method="holm")[1], method="holm")
    pingouin_bh = kinds.PAdjust(lambda p: pingouin.multicomp(p, method="fdr_bh")[1], method="bh")
