# R's own tests, for parity.stats to be checked against.

# Calls a test of the stats package, and keeps the fields that Python's results have too.
run_test <- function(name, ...) {
  result <- getExportedValue("stats", name)(...)
  list(
    method = trimws(result$method),
    statistic = unname(result$statistic),
    pvalue = result$p.value,
    df = unname(result$parameter),
    estimate = if (length(result$estimate) == 2) -diff(unname(result$estimate)) else unname(result$estimate),
    conf_int = as.vector(result$conf.int)
  )
}

# D'Agostino and Pearson's K^2. The upper tail is taken directly, since 1 - pchisq() is 0 below 1e-16.
normality_test <- function(x) {
  k2 <- moments::agostino.test(x)$statistic[["z"]]^2 + moments::anscombe.test(x)$statistic[["z"]]^2
  list(
    method = "D'Agostino-Pearson normality test",
    statistic = k2,
    pvalue = stats::pchisq(k2, df = 2, lower.tail = FALSE),
    df = 2
  )
}

p_adjust <- function(...) stats::p.adjust(...)
