"""For each hint: a statement of R's, a natural port of it that differs, and the port as the hint mends it."""


def changed(r, python, old, new):
    assert old in python
    return r, python, python.replace(old, new)


DAYS = "pd.to_datetime(d.day, format='%d/%m/%Y')"
TWO_BY_TWO = "pd.crosstab(d.x > 5, d.sick)"
NEWTON = "solver='newton-cholesky', tol=1e-10"
EXAMPLES = {
    "variance": changed("sd(x)", "np.std(x)", "(x)", "(x, ddof=1)"),
    "standardising": ("scale(X)", "StandardScaler().fit_transform(X)", "parity.stats.scale(X)"),
    "mad": changed("mad(x)", "stats.median_abs_deviation(x)", "(x)", "(x, scale=1 / 1.4826)"),
    "kurtosis": changed("moments::kurtosis(x)", "stats.kurtosis(x)", "(x)", "(x, fisher=False)"),
    "quantile-type": changed(
        "quantile(x, c(0.1, 0.9), type = 6)", "np.quantile(x, [0.1, 0.9])", "])", "], method='weibull')"
    ),
    "hinges": ("fivenum(x)[2]", "np.quantile(x, 0.25)", "np.median(np.sort(x)[: (len(x) + 1) // 2])"),
    "rounding-halves": ("round(d$halves)", "np.floor(d.halves + 0.5)", "np.round(d.halves)"),
    "truncating": ("round(x)", "x.astype(int)", "np.round(x).astype(int)"),
    "missing-values": changed("median(d$gappy, na.rm = TRUE)", "np.median(d.gappy)", "median", "nanmedian"),
    "filling-in": (
        "randomForest::na.roughfix(d$gappy)",
        "d.gappy.fillna(d.gappy.mean())",
        "parity.na_roughfix(d.gappy)",
    ),
    "welch": changed(
        "t.test(d$y[d$g == 'a'], d$y[d$g == 'b'])",
        "stats.ttest_ind(d.y[d.g == 'a'], d.y[d.g == 'b'])",
        "'b'])",
        "'b'], equal_var=False)",
    ),
    "paired-t": changed("t.test(d$y, x, paired = TRUE)", "stats.ttest_ind(d.y, x)", "_ind", "_rel"),
    "yates": changed(
        "chisq.test(table(d$x > 5, d$sick))",
        f"stats.chi2_contingency({TWO_BY_TWO}, correction=False)",
        ", correction=False",
        "",
    ),
    "no-yates": changed(
        "chisq.test(table(d$x > 5, d$sick), correct = FALSE)",
        f"stats.chi2_contingency({TWO_BY_TWO})",
        "))",
        "), correction=False)",
    ),
    "signed-rank": (
        "wilcox.test(d$y, x, paired = TRUE)",
        "stats.wilcoxon(d.y, x)",
        "parity.stats.wilcox_test(d.y, x, paired=True)",
    ),
    "adjusted-p": changed(
        "p.adjust(d$w[1:5] / 90)", "multipletests(d.w[:5] / 90)[1]", "90)", "90, method='holm')"
    ),
    "sums-of-squares": changed(
        "anova(lm(y ~ g + x, d))$`Sum Sq`",
        "sm.stats.anova_lm(smf.ols('y ~ g + x', d).fit(), typ=2).sum_sq",
        "typ=2",
        "typ=1",
    ),
    "intercept": changed("lm(y ~ x + z + w, d)", "sm.OLS(d.y, X).fit()", "X)", "sm.add_constant(X))"),
    "logistic-penalty": changed(
        "glm(sick ~ x + z + w, binomial, d)",
        "LogisticRegression().fit(X, d.sick)",
        "()",
        f"(C=np.inf, {NEWTON})",
    ),
    "poisson-penalty": changed(
        "glm(count ~ x, poisson, d)",
        "PoissonRegressor().fit(d[['x']], d['count'])",
        "()",
        f"(alpha=0, {NEWTON})",
    ),
    "ridge": (
        "coef(MASS::lm.ridge(y ~ x + z + w, d, lambda = 5))[-1]",
        "Ridge(alpha=5).fit(X, d.y).coef_",
        "Ridge(alpha=5).fit(StandardScaler().fit_transform(X), d.y).coef_ / StandardScaler().fit(X).scale_",
    ),
    "link-scale": changed(
        "predict(glm(sick ~ x, binomial, d), d)",
        "smf.logit('sick ~ x', d).fit().predict(d)",
        "predict(d)",
        "predict(d, which='linear')",
    ),
    "dummies": changed(
        "as.vector(t(model.matrix(~g, d)[, -1]))",
        "np.concatenate(pd.get_dummies(d.g).to_numpy(float))",
        "d.g)",
        "d.g, drop_first=True)",
    ),
    "ordered-contrasts": changed(
        "unname(coef(lm(y ~ ordered(g), d)))",
        "smf.ols('y ~ C(g)', d).fit().params.to_numpy()",
        "C(g)",
        "C(g, Poly)",
    ),
    "aic": changed("AIC(lm(y ~ x, d))", "smf.ols('y ~ x', d).fit().aic", "aic", "aic + 2"),
    "forest": (
        "{set.seed(1); randomForest::randomForest(X, d$y, ntree = 9)}",
        "RandomForestRegressor(9, random_state=1).fit(X, d.y)",
        "parity.ReplayForestRegressor(9, random_state=parity.RRandom(1)).fit(X, d.y)",
    ),
    "svm": (
        "predict(e1071::svm(X, factor(d$sick)), X)",
        "SVC().fit(X, d.sick).predict(X)",
        "SVC(gamma='auto').fit(parity.stats.scale(X), d.sick).predict(parity.stats.scale(X))",
    ),
    "pca-scaling": changed(
        "prcomp(X, scale. = TRUE)$sdev^2",
        "PCA().fit(X).explained_variance_",
        "(X)",
        "(parity.stats.scale(X))",
    ),
    "pca-signs": (
        "-abs(prcomp(X)$rotation[[2, 1]])",
        "PCA().fit(X).components_[0, 1]",
        "-abs(PCA().fit(X).components_[0, 1])",
    ),
    "k-means": changed(
        "{set.seed(1); kmeans(X, 6, nstart = 300)$tot.withinss}",
        "KMeans(6, random_state=0).fit(X).inertia_",
        "6,",
        "6, n_init=300,",
    ),
    "linkage": changed(
        "hclust(dist(X))$height", "cluster.hierarchy.linkage(X)[:, 2]", "(X)", "(X, method='complete')"
    ),
    "sorting-ties": changed("d[order(d$sick), ]", "d.sort_values('sick')", "')", "', kind='stable')"),
    "tied-ranks": (
        "rank(d$count)",
        "d['count'].to_numpy().argsort().argsort() + 1",
        "stats.rankdata(d['count'])",
    ),
    "unique": changed("unique(d$count)", "np.unique(d['count'])", "np.", "pd."),
    "merge": changed(
        "merge(d[c('id', 'x')], d[c('id', 'z')])$z",
        "d[['id', 'x']].merge(d[['id', 'z']]).z.to_numpy()",
        "'z']])",
        "'z']], sort=True)",
    ),
    "outer-merge": changed(
        "merge(d[c('id', 'x')], d[d$z > 0, c('id', 'z')], all.x = TRUE)",
        "d[['id', 'x']].merge(d.loc[d.z > 0, ['id', 'z']], sort=True)",
        "sort=",
        "how='left', sort=",
    ),
    "group-order": changed(
        "aggregate(x ~ g + sick, d, mean)$x",
        "d.groupby(['g', 'sick'], as_index=False).x.mean().x.to_numpy()",
        "mean()",
        "mean().sort_values(['sick', 'g'])",
    ),
    "factor-response": changed(
        "glm(factor(sick) ~ x, binomial, d)",
        "smf.glm('s ~ x', d.assign(s=d.sick.astype(str)), family=sm.families.Binomial()).fit()",
        "astype(str)",
        "astype(int)",
    ),
    "weekdays": (
        "as.POSIXlt(as.Date(d$day, '%d/%m/%Y'))$wday",
        f"{DAYS}.dt.dayofweek",
        f"({DAYS}.dt.dayofweek + 1) % 7",
    ),
    "day-first": ("as.Date(d$day, '%d/%m/%Y')", "pd.to_datetime(d.day)", DAYS),
    "intervals": changed(
        "cut(d$count, c(-1, 2, 4, 99), labels = FALSE)",
        "np.digitize(d['count'], [-1, 2, 4, 99])",
        "99])",
        "99], right=True)",
    ),
    "sequence-end": ("seq(0, 1, by = 0.25)", "np.arange(0, 1, 0.25)", "np.arange(0, 1.1, 0.25)"),
    "slice-start": changed("mean(d$x[1:10])", "d.x.iloc[1:10].mean()", "[1:", "[:"),
    "slice-start: later": changed("x[5:20]", "x[5:20]", "[5:", "[4:"),
    "matrix-filling": changed("matrix(x, nrow = 30)", "x.reshape(30, -1)", "-1)", "-1, order='F')"),
    "moving-average": changed(
        "stats::filter(x, rep(1 / 3, 3))", "d.x.rolling(3).mean()", "(3)", "(3, center=True)"
    ),
    "rate": changed("pexp(d$w, 0.5)", "stats.expon.cdf(d.w, 0.5)", "0.5", "scale=1 / 0.5"),
    "random-numbers": (
        "{set.seed(1); rnorm(50)}",
        "np.random.default_rng(1).normal(size=50)",
        "parity.RRandom(1).rnorm(50)",
    ),
}

# The examples below need these too.
R_MORE = "library(survival)\nd$time <- ceiling(d$w * 3)\n"
PYTHON_MORE = """import polars as pl
from lifelines import CoxPHFitter, KaplanMeierFitter
from sklearn.linear_model import Lasso
from sklearn.svm import SVR
from statsmodels.tsa.seasonal import STL
from statsmodels.tsa.stattools import acf

d["time"] = np.ceil(d.w * 3)
p = pl.read_csv("d.csv")


def log_lower(km):
    steps = km.event_table.iloc[1:]
    variance = (steps.observed / (steps.at_risk * (steps.at_risk - steps.observed))).cumsum()
    return km.survival_function_.iloc[1:, 0] * np.exp(stats.norm.ppf(0.025) * np.sqrt(variance))


def efron_baseline(cox):
    risk, steps = np.exp(d[["x"]] @ cox.params_), []
    for time in np.unique(d.time):
        died = risk[(d.time == time) & (d.sick == 1)]
        at_risk = risk[d.time >= time].sum()
        steps.append(sum(1 / (at_risk - k / len(died) * died.sum()) for k in range(len(died))))
    return np.cumsum(steps)


def nearer(value, digits):
    unit = 10**digits
    low, high = np.floor(value * unit), np.ceil(value * unit)
    below, above = value - low / unit, high / unit - value
    return np.where((below < above) | ((below == above) & (low % 2 == 0)), low, high) / unit


def gamma_aic(fit):
    return 2 * (len(fit.params) + 1) - 2 * fit.llf_scaled(fit.deviance / fit.nobs)
"""
GAMMA = "smf.glm('w ~ x', d, family=sm.families.Gamma({})).fit()"
POISSON = "smf.glm('count ~ x', d, family=sm.families.Poisson()).fit({})"
NEGATIVE = "smf.glm('id ~ x', d, family=sm.families.NegativeBinomial({})).fit().params"
TIGHT = "{'precision': 1e-13, 'r_precision': 1e-15}"
COX = f"CoxPHFitter().fit(d, 'time', 'sick', formula='x', fit_options={TIGHT})"
SURVIVAL = "KaplanMeierFitter().fit(d.time, d.sick)"
SCALED = "StandardScaler().fit_transform(X)"
WELCH = "stats.ttest_ind(d.y, x, equal_var=False)"
BANDS = "np.diff(acf(x, nlags=5, alpha=0.05{})[1][1:]).ravel() / 2"
JUMPS = "seasonal_jump=1, trend_jump=2, low_pass_jump=1"
EXAMPLES |= {
    "skewness": ("moments::skewness(x)", "d.x.skew()", "stats.skew(d.x)"),
    "polars-quantile": changed(
        "quantile(d$y, 0.3, names = FALSE)", "p['y'].quantile(0.3)", "0.3", "0.3, interpolation='linear'"
    ),
    "correlation-method": changed(
        "cor(x, d$y, method = 'spearman')", "d.x.corr(d.y)", "y)", "y, method='spearman')"
    ),
    "rounding-decimals": (
        "round(c(0.15, 0.35, 0.65, 1.12), 1)",
        "np.round([0.15, 0.35, 0.65, 1.12], 1)",
        "nearer(np.array([0.15, 0.35, 0.65, 1.12]), 1)",
    ),
    "logarithm": changed("log(d$w)", "np.log10(d.w)", "10", ""),
    "single-precision": changed("d$z * 3", "(d.z * 3).astype('float32')", "'float32'", "float"),
    "positions": changed("sum(which.max(x), 0.5)", "np.sum([np.argmax(x), 0.5])", "(x)", "(x) + 1"),
    "alternative": changed(
        "t.test(d$y, mu = 6, alternative = 'greater')$p.value",
        "stats.ttest_1samp(d.y, 6).pvalue",
        "6)",
        "6, alternative='greater')",
    ),
    "confidence-level": changed(
        "t.test(d$y, x, conf.level = 0.99)$conf.int",
        f"np.array({WELCH}.confidence_interval())",
        "val()",
        "val(0.99)",
    ),
    "link": (
        "coef(glm(w ~ x, Gamma('log'), d))",
        GAMMA.format("") + ".params",
        GAMMA.format("sm.families.links.Log()") + ".params",
    ),
    "aliased": (
        "unname(coef(lm(y ~ x + z + I(x + z), d)))",
        "smf.ols('y ~ x + z + I(x + z)', d).fit().params.to_numpy()",
        "np.append(smf.ols('y ~ x + z', d).fit().params, np.nan)",
    ),
    "negative-binomial": (
        "coef(MASS::glm.nb(id ~ x, d))",
        NEGATIVE.format(""),
        NEGATIVE.format(
            "alpha=smf.negativebinomial('id ~ x', d).fit(method='newton', disp=0).params['alpha']"
        ),
    ),
    "glmnet-penalty": (
        "as.vector(glmnet::glmnet(as.matrix(X), d$y, alpha = 0, lambda = 0.5, thresh = 1e-20)$beta)",
        "Ridge(alpha=0.5).fit(X, d.y).coef_",
        f"Ridge(alpha=90 * 0.5 / np.std(d.y)).fit({SCALED}, d.y).coef_ / StandardScaler().fit(X).scale_",
    ),
    "weights": changed(
        "sqrt(diag(vcov(glm(y ~ x, data = d, weights = id))))",
        "smf.glm('y ~ x', d, freq_weights=d.id).fit().bse",
        "freq",
        "var",
    ),
    "quasi-errors": (
        "sqrt(diag(vcov(glm(count ~ x, quasipoisson, d))))",
        POISSON.format("") + ".bse",
        POISSON.format("scale='X2', use_t=True") + ".bse",
    ),
    "t-or-z": changed(
        "coef(summary(glm(y ~ z, data = d)))[2, 4]",
        "smf.glm('y ~ z', d).fit().pvalues['z']",
        "fit()",
        "fit(use_t=True)",
    ),
    "gamma-likelihood": (
        "AIC(glm(w ~ x, Gamma, d))",
        GAMMA.format("") + ".aic",
        f"gamma_aic({GAMMA.format('')})",
    ),
    "censoring": changed(
        "coef(coxph(Surv(w, sick) ~ x + z, d, ties = 'breslow'))",
        "smf.phreg('w ~ x + z', d).fit().params",
        "d)",
        "d, status=d.sick)",
    ),
    "cox-ties": changed(
        "coef(coxph(Surv(time, sick) ~ x + z, d))",
        "smf.phreg('time ~ x + z', d, status=d.sick).fit().params",
        "sick)",
        "sick, ties='efron')",
    ),
    "survival-interval": (
        "survfit(Surv(time, sick) ~ 1, d)$lower[4:9]",
        f"{SURVIVAL}.confidence_interval_.to_numpy()[4:10, 0]",
        f"log_lower({SURVIVAL}).to_numpy()[3:9]",
    ),
    "baseline-hazard": (
        "basehaz(coxph(Surv(time, sick) ~ x, d), centered = FALSE)$hazard",
        f"{COX}.baseline_cumulative_hazard_.to_numpy().ravel()",
        f"efron_baseline({COX})",
    ),
    "polars-nulls": changed(
        "d$gappy[order(d$gappy)]",
        "p['gappy'].to_frame().sort('gappy')['gappy']",
        "('gappy')",
        "('gappy', nulls_last=True)",
    ),
    "missing-groups": changed(
        "as.vector(table(ceiling(d$gappy), useNA = 'ifany'))",
        "d.groupby(np.ceil(d.gappy)).size().to_numpy()",
        "gappy)",
        "gappy), dropna=False",
    ),
    "acf-band": (
        "{acf(x, plot = FALSE); rep(qnorm(0.975) / sqrt(90), 5)}",
        BANDS.format(""),
        BANDS.format(", bartlett_confint=False"),
    ),
    "arima-intercept": (
        "round(coef(arima(x, c(1, 0, 0)))[['intercept']], 3)",
        "sm.tsa.SARIMAX(x, order=(1, 0, 0), trend='c').fit(disp=0).params[0].round(3)",
        "sm.tsa.ARIMA(x, order=(1, 0, 0)).fit().params[0].round(3)",
    ),
    "stl": (
        "as.vector(stl(ts(x, frequency = 6), 7)$time.series[, 'trend'])",
        "STL(x, 6, seasonal=7).fit().trend",
        f"STL(x, 6, seasonal=7, trend=13, low_pass=7, seasonal_deg=0, {JUMPS}).fit(inner_iter=2).trend",
    ),
    "lowess": changed(
        "lowess(x, d$y)$y", "sm.nonparametric.lowess(d.y, x)[:, 1]", "x)", "x, delta=0.01 * np.ptp(x))"
    ),
    "tail": changed("pnorm(x, 5, lower.tail = FALSE)", "stats.norm.cdf(x, 5)", "cdf", "sf"),
}

# Where R's call asks for something else, the same hint has other advice. They are named `hint: case`.
EXAMPLES |= {
    "kurtosis: e1071": (
        "e1071::kurtosis(d$y)",
        "d.y.kurt()",
        "stats.kurtosis(d.y, fisher=False) * (1 - 1 / 90) ** 2 - 3",
    ),
    "adjusted-p: BH": changed(
        "p.adjust(d$w[1:9] / 70, 'BH')", "multipletests(d.w[:9] / 70)[1]", "70)", "70, method='fdr_bh')"
    ),
    "linkage: Ward": changed(
        "hclust(dist(X), 'ward.D2')$height",
        "cluster.hierarchy.linkage(X, 'average')[:, 2]",
        "average",
        "ward",
    ),
    "link-scale: scikit-learn": changed(
        "unname(predict(glm(sick ~ x + z + w, binomial, d), d))",
        f"LogisticRegression(C=np.inf, {NEWTON}).fit(X, d.sick).predict_proba(X)[:, 1]",
        "predict_proba(X)[:, 1]",
        "decision_function(X)",
    ),
    "aic: BIC": changed("BIC(lm(y ~ z, d))", "smf.ols('y ~ z', d).fit().bic", "bic", "bic + np.log(90)"),
    "sorting-ties: falling": (
        "x[order(d$count, decreasing = TRUE)]",
        "x[np.argsort(d['count'].to_numpy(), kind='stable')[::-1]]",
        "x[np.argsort(-d['count'].to_numpy(), kind='stable')]",
    ),
    "merge: two keys": changed(
        "merge(d[c('id', 'g', 'y')], d[c('id', 'g', 'w')], by = c('id', 'g'))$w[1:9]",
        "d[['id', 'g', 'y']].merge(d[['id', 'g', 'w']], on=['id', 'g'], sort=True).w.to_numpy()[:9]",
        "sort=True)",
        ").sort_values(['id', 'g'], key=lambda column: column.astype(str))",
    ),
    "weekdays: lubridate": (
        "lubridate::wday(as.Date(d$day, '%d/%m/%Y') + 3)",
        f"{DAYS}.add(pd.Timedelta(days=3)).dt.dayofweek",
        f"({DAYS}.add(pd.Timedelta(days=3)).dt.dayofweek + 1) % 7 + 1",
    ),
    "moving-average: even": changed(
        "stats::filter(x, rep(1 / 4, 4))", "d.x.rolling(4, center=True).mean()", "mean()", "mean().shift(-1)"
    ),
    "svm: regression": (
        "round(mean(predict(e1071::svm(X, d$y), X)), 2)",
        "SVR(gamma='auto').fit(parity.stats.scale(X), d.y).predict(parity.stats.scale(X)).mean().round(2)",
        "(SVR(gamma='auto').fit(parity.stats.scale(X), stats.zscore(d.y, "
        "ddof=1)).predict(parity.stats.scale(X)).mean() * d.y.std() + d.y.mean()).round(2)",
    ),
}
