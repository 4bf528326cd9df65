# The fits that benchmarks/forest.py times: the bare call, with nothing converted or returned.

kept <- new.env()

keep_rows <- function(x, y) {
  if (is.matrix(x)) colnames(x) <- paste0("V", seq_len(ncol(x)))
  kept$x <- x
  kept$y <- factor(y)
  invisible(gc())
  NULL
}

fit_random_forest <- function(ntree) {
  use_seed(1)
  randomForest::randomForest(kept$x, kept$y, ntree = ntree)
  NULL
}

fit_ranger <- function(ntree) {
  ranger::ranger(x = kept$x, y = kept$y, num.trees = ntree, num.threads = 1, seed = 1, verbose = FALSE)
  NULL
}
