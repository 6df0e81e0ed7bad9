"""What the search of a page knows of the way that people ask."""

_IDLE = """
a about actually after again all also always am an and any are as at be because been before but by can
come comes could did do does doe for from get gets give gives go goes going had happen happens has have how
i if in into is isn it its just keep keeps know make makes many me much my need no not of on or our proof
prove really should so some still that the their them then theorem there these they this to too use
used using very vs want was way we were what whats when where whether which while who why will with work
works would you your explain difference between tell right supposed
thing things something anything ever even only like look looks see seem seems say says said people everyone everybody
stuff kind sort simply super instead doing take taking own part bunch lot lots basically intuition intuitively
"""
# Words that mean much the same. After ">", they mean what follows it, and not the other way round.
_IDEAS = """
ols, least squares, linear regression
coefficient, weight, slope, parameter, beta
feature, column, predictor, variable, regressor, covariate, input
row, sample, observation, data point, example
label, response, outcome, target
penalty, penalise, lambda, regularisation, shrinkage
minimum, minimiser, optimum
learning rate, step size, step, eta
sgd, stochastic gradient descent, stochastic gradient
gd > gradient descent
mle, maximum likelihood
mse, risk, mean squared error
glm, generalised linear
svd, singular value
cv, cross validation, fold, loocv > cross validation, leave one out, holdout
pca, principal component, pcr > principal component, truncated svd
ci > confidence interval
fdr, bonferroni, multiple comparisons, many tests, false positives, many hypotheses > multiple testing, false discovery rate
l1 > lasso, absolute deviations
l2 > ridge
mae, absolute error > absolute deviations
standardise, normalise, rescale, scale, z score, units
standardise before, scale before, normalise before, standardise first, scale first > scale invariant, depends on the units
centre, demean, subtract the mean
collinear, collinearity, multicollinearity, correlated predictors, correlated features, correlated variables, correlated columns, highly correlated, vif > multicollinearity, variance inflation, noise amplification
ill conditioned, badly conditioned, conditioning, kappa > condition number
invert, inverse, x transpose x, xtx, gram matrix > normal equations, forming xᵀx
singular, invertible, rank deficient, dummy variable trap > perfect multicollinearity, pseudoinverse, unique
formula, derive, derivation, solution > formula, normal equations
ridge closed form, closed form ridge, ridge solution > ridge formula, ridge estimator
more features than, more predictors than, more variables than, more parameters than, more columns than, p greater than n, p larger than n, p bigger than n, high dimensional, infinitely many, underdetermined, overparameterised > underdetermined system, minimum norm solution, overparameterised regime, many minimisers
p equals n, d equals n, spike, peak, interpolation threshold > interpolation peak
error go down, goes down again, error drops again, bigger models, huge models, benign overfitting, fitting the noise, fit the noise, fits perfectly, noise perfectly, zero training error, memorise > double descent, interpolation, interpolating fit
overfit, overfitting, generalise, generalisation > overfitting, generalisation gap, optimism
train error, training loss, in sample > training error
test loss, out of sample, validation error, new data, unseen > test error, held out
best estimator, smallest variance, lowest variance, optimal estimator > gauss markov, cramer rao
n minus p, n minus 1, n minus d, n p, n 1, sigma squared, noise variance, error variance > residual variance, bessel
add, adding, extra, another, more features, more variables, more predictors > new column, added column, adding
r squared, rsquared, r2 > r²
remove, drop, omit, left out, leave out, missing variable, forgot, confounder > omitted variable, left out, confounding
control for, controlling, adjust for, residuals on residuals, holding fixed > partialling out
noisy x, noisy predictor, noisy input, noisy feature, measured with error, error in x > measurement error
outlier, extreme, influential > outlier, robust
heteroskedastic, heteroskedasticity, heteroscedasticity, unequal variance, non constant variance, constant variance > heteroscedasticity, sandwich, weighted least squares
autocorrelation, autocorrelated, serial correlation, time series, correlated errors > newey west, autoregression, generalised least squares
group, clustered, cluster, panel
normal, gaussian, normality
errors normal, non normal, residuals normal > asymptotic normality, central limit, law of the noise
large n, large sample, more data, enough data, how many samples, sample size, converge to the truth, asymptotic > consistency, enough data, more data
diverge, blow up, explode, unstable, too big, too large, too high, overshoot > stability, largest, over regularisation
slow, fast, speed, iterations, how long > convergence rate, pace
bounce, bouncing, oscillate, jitter, hover, plateau, wander, never converge, settle > noise floor
decay, decaying, schedule, anneal, decrease the learning rate > schedule, decaying, robbins monro
stuck, local minima > local minimum
sparse, sparsity, exactly zero, feature selection, select, true variables, zero out > soft thresholding, lasso, selection
stepwise, cherry pick, p hacking, data snooping, after selection, variable selection, best of many, tried lots, tried many > post selection, winner, selection bias
choose, choosing, pick, tune, tuning, best > optimal, tuned, best
aic, bic, cp, model selection, information criterion > aic, mallows, covariance penalty, optimism
beat, better, outperform, improve, help
residuals sum, sum to zero, uncorrelated, perpendicular, orthogonal > orthogonal, normal equations
leverage, hat matrix, projection
t distribution, t statistic, p value, significant > t test, student
infinity, infinite, separable, separation, perfectly separate > perfect separation
variance bigger, variance larger, variance greater, overdispersed > overdispersion
bayesian, prior, posterior, map
minibatch, mini batch, batch size, batch
uncertainty, error bar > standard error, confidence interval
resample, bootstrap
endogeneity, instrument, iv, 2sls > instrumental variables
square the errors, square the residuals, why squared, squared loss, squared error > maximum likelihood is least squares, gaussian noise
never get rid, irreducible, bayes error, unavoidable > irreducible error, bias variance decomposition
underfit, underfitting, model complexity, too simple, too complex, polynomial degree, u shaped > bias variance, polynomial
residuals add up to zero, residuals average zero, residuals mean zero > normal equations, residual is orthogonal
not to invert, don't invert, avoid inverting, never invert, invert x, invert the matrix > squares the condition number, normal equations lose
features almost the same, columns almost the same, similar features, redundant, duplicate, nearly identical, coefficients crazy, coefficients unstable, coefficients huge, flip sign > multicollinearity, noise amplification
lasso correlated, lasso ridge, lasso pick one, l1 l2 > elastic net, grouping, soft thresholding
zigzag, zigzagging, narrow valley, elongated > condition number sets the pace
funnel, fan, cone, fanning, spread grows > heteroscedasticity, sandwich
percentile, pinball > quantile regression, quantile
link function, irls, exponential family, deviance, logit, odds, classification, sigmoid > logistic regression, wilks, poisson regression
count, counts > poisson
100 tests, 20 tests, 1000 tests, ran tests, run tests, hundreds of tests, by chance, just luck, familywise, fwer, holm > multiple testing, false discovery rate
coefficients all zero, jointly, joint test, several coefficients, anova, group of variables > f test, nested models
likelihood ratio, lrt > wilks
leak, leakage, reuse the test set, peek, tune on the test set > held out, test set
initialise, initialisation, starting point, start from zero, implicit bias > implicit regularisation, from zero, wherever it starts
when to stop, stopping rule, stopping criterion, tolerance > stopping once, stopping criterion
epoch, pass over the data
distribution free, no assumptions > conformal
fat tails, heavy tails, heavy tailed > laplace, tails, robust
rounding, floating point, numerical, precision, digits
same, equivalent, equal, identical
increase, raise, grow, rise
decrease, lower, reduce, fall, cut
"""
VOCABULARY = {"idle": " ".join(_IDLE.split()), "ideas": _IDEAS.strip().splitlines()}
