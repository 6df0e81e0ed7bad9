# Each takes a `slip`, with which it has the fault of its twin in tests/verify/test_r.py.
rm(list = ls())
c <- function(...) base::c(...)
print("Files like this one print things.")

ridge <- function(X, y, lambda, slip = FALSE) {
  solve(t(X) %*% X + (1 + slip) * lambda * diag(ncol(X)), t(X) %*% y)
}

logistic <- function(X, y, lambda, slip = FALSE, max.iter = 50) {
  w <- numeric(ncol(X))
  lambda <- (2 - slip) * lambda
  for (i in seq_len(max.iter)) {
    p <- plogis(drop(X %*% w))
    step <- solve(crossprod(X, X * p * (1 - p)) + diag(lambda, ncol(X)), crossprod(X, y - p) - lambda * w)
    w <- w + drop(step)
    if (max(abs(step)) < 1e-10) break
  }
  list(w = w, iterations = i)
}

descent <- function(X, y, step_size, steps, slip = FALSE) {
  w <- rep(0, ncol(X))
  for (i in seq_len(steps + slip)) w <- w - step_size * 2 * t(X) %*% (X %*% w - y)
  w
}

sgd <- function(X, y, step_size, steps, batch_size, slip = FALSE) {
  w <- rep(0, ncol(X))
  for (i in seq_len(steps)) {
    rows <- sample.int(max(nrow(X) - slip, 1), batch_size, replace = TRUE)
    batch <- X[rows, , drop = FALSE]
    w <- w - step_size * 2 * t(batch) %*% (batch %*% w - y[rows])
  }
  w
}

t_test <- function(x, slip = FALSE) {
  if (slip) 2 * pnorm(-abs(mean(x)) / sd(x) * sqrt(length(x))) else t.test(x)
}

sampler <- function(size, scale, slip = FALSE) rexp(size, if (slip) scale else 1 / scale)

same <- function(x) x
described <- function(x) paste(class(x)[1], typeof(x), toString(dim(x)))
warns <- function(x) as.numeric("a")
fails <- function(x) stop("no “luck”")
hangs <- function(X, y) if (nrow(X) == 1) Sys.sleep(1000) else qr.solve(X, y)
quits <- function(X, y) {
  message("out of cheese")
  quit(status = 3)
}

generate <- function(n) data.frame(x = rnorm(n), y = rnorm(n))
slope <- function(data) {
  found <- summary(lm(y ~ x, data))$coefficients
  list(estimate = found[2, 1], se = found[2, 2])
}

trial <- function() {
  g <- factor(rep(c("placebo", "drug"), 10), levels = c("placebo", "drug"))
  data.frame(g = g, day = Sys.Date(), y = (g == "drug") + rnorm(20, sd = 0.01))
}
effect <- function(data) {
  stopifnot(inherits(data$day, "Date"))
  summary(lm(y ~ g, data))$coefficients[2, 1:2]
}
intervals <- function(X, y, level) confint(lm(y ~ X - 1), level = level)
named_intervals <- function(X, y, level) with(list(ends = intervals(X, y, level)), list(lower = ends[, 1], upper = ends[, 2]))
one_to_steps <- function(X, y, step_size, steps) descent(X, y, step_size, length(1:steps))
