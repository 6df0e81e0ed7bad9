"""The questions that each theorem answers, in plain words. The report's search looks in them."""

_TABLE = """
ols.augment: How is the intercept fitted? Why add a column of ones for the bias term?
ols.quadratic: What shape is the loss surface?
ols.gradient: What are the gradient and the Hessian of the squared loss? How do I differentiate it?
ols.normal: How is the closed form of least squares derived? Why do the residuals sum to zero, and have no correlation with the features or the fitted values?
ols.unique: When is there only one best fit, one unique solution? What if XᵀX is singular and not invertible, or a column is a duplicate?
ols.centre: What is the formula for the slope and the intercept of a line? What does centring do? Does the line go through the mean?
ols.consistent: Does the fit converge as the sample grows? What does least squares estimate if the truth is nonlinear, or the errors are not normal?
pinv.left: What is the pseudoinverse, and when is it an inverse?
pinv.projector: What is the geometry of least squares? What does the hat matrix do?
svd.loss: How does the SVD solve least squares?
minnorm.formula: Which solution does lstsq or the pseudoinverse return when there are infinitely many?
minnorm.solutions: What are all the solutions when X is rank deficient?
minnorm.regimes: What happens with more features than data points, when p is larger than n? When can the data be fitted exactly?
minnorm.pythagoras: Why does the pseudoinverse give the solution of smallest norm?
pred.lipschitz: Why prefer small weights? How sensitive is a prediction to its input?
noise.clt: Why assume that the errors are normal?
noise.maxent: Why is Gaussian noise the default assumption?
noise.tails: Which noise has heavy tails, and so more outliers?
mle.loglik: What is the likelihood of a linear regression? Why take the log of it?
mle.gauss: Why minimise squared errors? Is maximum likelihood the same as least squares?
mle.laplace: When should I minimise absolute errors in place of squared errors?
lad.median: Why does absolute error give the median, and squared error the mean?
lad.robust: How much can an outlier move the fit? Which regression resists outliers?
lad.not_lasso: Is L1 loss the same as an L1 penalty?
lad.asymptotic: How efficient is median regression, and what are its standard errors?
erm.holdout: Why split into training, validation and test sets? Can I reuse the test set to choose a model?
erm.order: Why is training error lower than test error? Why is it too optimistic?
erm.order_path: Can the true model have a higher training error than my fit?
erm.consistent: Does more data cure overfitting? Why does minimising the training loss generalise?
mse.train: What training error should I expect? Why is it below the noise variance?
mse.test: What test error should I expect, for a number of features and rows?
mse.gap: How large is overfitting? Why is test error higher than training error, and how does the gap grow with the number of parameters?
mse.interpolate: When is the training error zero? Is a perfect fit a good model?
ols.error: How far are the estimated coefficients from the true ones?
ols.unbiased: Is least squares right on average? Which assumptions does that need?
ols.cov: What is the variance of the coefficients? Where do their standard errors come from?
ellipsoid.coverage: What is a joint confidence region for several coefficients?
ellipsoid.axes: Which combinations of coefficients are least certain?
fisher.info: How is the curvature of the likelihood related to uncertainty?
crb.attained: Is least squares efficient? Can any estimator do better?
crb.bound: What is the lowest variance that an unbiased estimator can have?
crb.biased: How can a biased estimator beat the best unbiased one?
bv.decomp: What is the bias-variance trade-off? How does test error split up, and which part is irreducible?
bv.variance: Why do more parameters, or a more complex model, give more variance?
bv.bias_nested: Why does a more flexible model have less bias?
bv.poly: What are underfitting and overfitting? Why is test error U-shaped? Does adding a feature, or a higher degree, always make the model better?
risk.isotropic: How is the error in the coefficients related to prediction error?
minnorm.error: Where does the error of an overparameterised fit come from?
minnorm.direction: Why do correlated features make the coefficients unstable, and their standard errors huge?
minnorm.missing: Which coefficients are not identifiable from the data?
minnorm.risk: How large is the error of the minimum-norm fit?
ridge.formula: What is the closed form of ridge? Why does adding λ to the diagonal make XᵀX invertible, and help with collinear features?
ridge.shrink: How does ridge shrink the coefficients? Why does it never set them to exactly zero?
ridge.limit: What happens to ridge as λ goes to zero?
ridge.path: What happens to the coefficients and the training error as λ increases?
ridge.bias: Why is ridge biased, and by how much?
ridge.variance: Why does regularisation reduce variance, and so overfitting?
ridge.risk: What is the formula for the mean squared error of ridge? Which λ is best?
ridge.monotone: How does λ trade bias against variance?
ridge.slope0: Does a little regularisation always help?
ridge.beats: Is ridge always better than least squares? Why use it?
ridge.too_large: What if λ is too large, or goes to infinity? When does ridge underfit?
cond.square: Why not invert XᵀX? Why are the normal equations numerically unstable?
cond.amplify: What does a large condition number mean? Why does a tiny change in the data change the solution a lot?
cond.residual: How sensitive is least squares to errors in X?
solver.agree: Do different solvers give the same answer?
solver.digits: Should I use QR, Cholesky, the SVD or a matrix inverse? Which is more accurate?
solver.cost: Which solver is faster? What is the time complexity of least squares?
svd.threshold: What does rcond do? How are tiny singular values handled?
tsvd.filter: How is ridge related to PCA and principal component regression?
tsvd.risk: How many principal components should I keep?
convex.chord: Is the loss of linear regression convex?
convex.global: Can gradient descent get stuck in a local minimum? Does the starting point matter?
convex.strong: What is strong convexity?
gd.steepest: Why step against the gradient?
gd.recursion: Why does gradient descent converge? Why does it oscillate or zigzag?
gd.stable: How large can the learning rate be? Why does my loss diverge, explode or become NaN?
gd.optimal: How do I choose the learning rate? Which step size is best?
gd.rate: How many iterations does gradient descent need? Why is it so slow to converge?
gd.stop: When should I stop iterating? How do I know that it has converged?
scale.predict: Does scaling or standardising the features change least squares, or its predictions?
scale.ridge: Why standardise the features before ridge, the lasso or any regularisation?
scale.kappa: Why does feature scaling make gradient descent faster? Why standardise?
scale.zscore: What does standardising do to the data? Should the test set use the training mean?
scale.minmax: Should I use min-max normalisation or z-scores?
scale.robust: How do I scale data that have outliers?
sgd.lms: What is the update rule of SGD?
sgd.unbiased: Why does SGD work, if it looks at one example at a time?
sgd.noise: Why is the stochastic gradient still noisy at the minimum?
sgd.floor: Why does SGD bounce around, and never settle or converge with a constant learning rate?
sgd.robbins_monro: Why decay the learning rate? Which schedule makes SGD converge?
sgd.rate: How fast does SGD converge, compared with gradient descent?
sgd.momentum: What does momentum do?
batch.variance: How does the batch size change the noise in the gradient?
batch.floor: How should the learning rate change with the batch size?
batch.epoch: What is an epoch? How do batch, mini-batch and stochastic gradient descent differ?
batch.equal_compute: Which batch size should I choose? Are bigger batches better?
gd.rowspace: Why does it matter that the weights are initialised at zero?
gd.iterate_minnorm: How does gradient descent regularise with no penalty?
gd.minnorm_limit: Which solution does gradient descent find, when there are infinitely many?
gd.early_stop: Is stopping early the same as ridge? Why does it prevent overfitting?
append.train: Does adding more features always make the fit better? Why does R² never go down, and the training error never go up?
append.before: Why does adding a correlated feature inflate the variance?
append.gram: What does a new feature do to the kernel matrix?
append.singular: What does a new feature do to the singular values?
append.noise_path: Why do the weights get smaller as an overparameterised model grows?
append.noise: Why does variance fall again once there are more features than rows?
dd.first_descent: What is double descent?
dd.peak: Why does test error spike when the number of features equals the number of samples?
dd.interpolate: What is the interpolation threshold? When does a model memorise the data?
dd.second_descent: Why does test error go down again? How can a huge model fit the noise perfectly and still generalise?
dd.sigma_min: What causes the peak in double descent?
gm.blue: Is least squares the best estimator, and under which assumptions? What does BLUE mean?
s2.law: Why divide by n − p, or n − 1? How is the noise variance estimated, and why is its MLE biased?
t.coverage: What does a 95% confidence interval for a coefficient mean? Why t and not z? Where do the t statistic and the p-value of a slope come from?
t.prediction: Why is a prediction interval wider than a confidence interval?
f.nested: How do I test whether several coefficients are all zero, or compare two models?
gls.cov: When should I use weighted least squares? What if the errors are correlated, or their variance is not constant?
sandwich.cov: What happens to standard errors if the variance is not constant? When do I need robust standard errors?
loo.shortcut: How do I pick λ by cross-validation? Can leave-one-out be done without refitting?
stein.df: How do I choose λ, or select a model, with AIC or Cp? How many parameters does ridge effectively have?
js.risk: Why does shrinking towards zero beat the sample mean?
ridge.bayes: What is the Bayesian view of regularisation? Which prior gives ridge?
gauss.risk: What is the exact test error on random Gaussian data?
ridgeless.limit: How does the risk depend on the ratio of features to rows? Can more data hurt?
ridge.optimal: Does regularisation remove double descent? What is the optimal λ?
ridge.limit_mp: What is the risk of ridge in high dimensions?
ovb.bias: What if I leave out a variable that matters? Why does a coefficient change or flip its sign when I add another?
fwl.partial: What does it mean to control for a variable, or hold the others fixed? How do I interpret a coefficient?
eiv.attenuation: What if the features are noisy, or measured with error?
kaczmarz.step: Can a linear system be solved one row at a time?
lasso.kkt: When does the lasso keep a feature? How is it solved, with no closed form?
lasso.soft_threshold: Why does the lasso set coefficients to exactly zero, when ridge does not? Why does L1 give sparsity and select features?
lasso.zero: How large must λ be for the lasso to drop every feature?
lasso.slow_rate: How do I choose λ for the lasso? Does it work with more features than rows?
lasso.df: How many parameters does the lasso effectively have?
enet.grouping: What does the lasso do with correlated features? When should I use the elastic net?
quantile.balance: How do I predict a percentile in place of the mean? What does the pinball loss do?
quantile.asymptotic: What are the standard errors of quantile regression? Why are extreme quantiles hard?
huber.efficiency: What should I do about outliers? Is there a loss between squared and absolute error?
logit.mle: How is logistic regression fitted, for a binary outcome? What is a generalised linear model?
logit.separation: Why does logistic regression fail to converge, and its weights go to infinity?
poisson.quasi: How do I model counts? What if their variance is bigger than their mean?
glm.wilks: How do I compare two GLMs? What is the deviance?
cluster.moulton: When should I cluster standard errors? What if the observations are not independent?
hac.long_run: What are the right standard errors for a time series?
ar1.bias: Can I regress on a lagged outcome?
iv.anderson_rubin: What if my instrument is weak?
bootstrap.residual: Why does the bootstrap work? How does resampling with replacement give a standard error or an interval?
bootstrap.wild: How do I bootstrap when the variance is not constant?
conformal.split: Can I get a prediction interval with no assumptions about the distribution?
conformal.jackknife_plus: Can leave-one-out give a prediction interval?
bh.fdr: How do I correct p-values when I run many tests? How many of my significant results are false positives?
selection.coverage: Can I trust p-values after selecting variables, or trying many models?
r2.null: Why does R² go up with useless features? What is adjusted R² for?
"""
QUESTIONS = dict(line.split(": ", 1) for line in _TABLE.strip().splitlines())
