# R's side of those of Shlien's tables and pictures that are not learning curves.

all_vectors <- function(bits) as.matrix(rev(expand.grid(rep(list(0:1), bits))))

flips_from <- function(rows, centroid) colSums(t(rows) != centroid)

keep_far_apart <- function(candidates, count, distance) {
  kept <- 1
  for (at in seq_len(nrow(candidates))) {
    if (length(kept) == count) break
    if (all(flips_from(candidates[kept, , drop = FALSE], candidates[at, ]) >= distance)) kept <- c(kept, at)
  }
  kept
}

describe_clouds <- function(centroids, rows, classes, candidates, distance) {
  vectors <- all_vectors(ncol(centroids))
  flips <- apply(centroids, 1, flips_from, rows = vectors)
  list(
    distances = as.vector(dist(centroids, "manhattan")),
    cloud_sizes = c(sum(flips[, 1] <= 3), sum(apply(flips <= 3, 1, any)), sum(flips[, 1] <= 4)),
    row_flips = rowSums(rows != centroids[classes, ]),
    found_of_four = vapply(candidates, function(each) length(keep_far_apart(each, 4, distance)), 0),
    found_of_five = vapply(candidates, function(each) length(keep_far_apart(each, 5, distance)), 0),
    first_search = keep_far_apart(candidates[[1]], 4, distance)
  )
}

# The nodes that a row passes in a table from getTree().
path_through <- function(tree, row) {
  path <- node <- 1
  while (tree[node, 5] == 1) {
    node <- tree[node, if (row[tree[node, 3]] <= tree[node, 4]) 1 else 2]
    path <- c(path, node)
  }
  unname(path)
}

walk_printed_tree <- function(tree, rows) {
  list(
    path = path_through(tree, rows[2, ]),
    labels = apply(rows, 1, function(row) tree[utils::tail(path_through(tree, row), 1), 6]),
    node_9_status = tree[9, 5]
  )
}

grow <- function(x, y, seed, ...) {
  loadNamespace("randomForest")
  use_seed(seed)
  randomForest::randomForest(x, factor(y), ...)
}

trace_row <- function(x, y, row, seed, ntree) {
  model <- grow(x, y, seed, ntree = ntree)
  vote <- stats::predict(model, t(row))
  trees <- lapply(seq_len(ntree), function(k) unname(randomForest::getTree(model, k)))
  leaves <- attr(stats::predict(model, rbind(row, x, deparse.level = 0), nodes = TRUE), "nodes")
  tested <- function(tree) {
    columns <- tree[utils::head(path_through(tree, row), -1), 3]
    c(columns, rep(0, ncol(x) - length(columns)))
  }
  list(
    checksum = rows_checksum(x, y),
    first_tree = trees[[1]],
    tested = t(vapply(trees, tested, numeric(ncol(x)))),
    leaf_counts = t(apply(unname(leaves), 2, function(leaf) tabulate(y[leaf[-1] == leaf[1]], max(y)))),
    vote = as.double(as.character(vote)),
    columns_used = vapply(trees, function(tree) length(setdiff(tree[, 3], 0)), 0)
  )
}

count_in_bag <- function(x, y, seeds) {
  distinct <- function(seed) sum(grow(x, y, seed, ntree = 1, keep.inbag = TRUE)$inbag > 0)
  list(checksum = rows_checksum(x, y), distinct = vapply(seeds, distinct, 0))
}

map_trees <- function(x, y, seed, ntree, maxnodes) {
  model <- grow(x, y, seed, ntree = ntree, maxnodes = maxnodes)
  predicted <- stats::predict(model, x, predict.all = TRUE)
  list(
    checksum = rows_checksum(x, y),
    trees = t(matrix(as.double(predicted$individual), nrow(x))),
    vote = as.double(as.character(predicted$aggregate)),
    nodes = as.double(model$forest$ndbigtree)
  )
}

# `samples` holds row numbers from 0.
unseen_shares <- function(x, samples) {
  list(
    unseen = vapply(samples, function(rows) 1 - nrow(unique(x[rows + 1, ])) / nrow(x), 0),
    equation = (1 - 1 / nrow(x))^lengths(samples)
  )
}

regular_and_irregular <- function(points, centres) {
  nearest <- apply(points, 1, function(point) which.min(colSums((t(centres) - point)^2)))
  list(regular = nearest, irregular = rowSums(all_vectors(log2(nrow(points)))) %% 5 + 1)
}

# Each unit's bias makes its mean activation zero.
random_network <- function(weights, x) {
  for (layer in weights) {
    sums <- apply(x %*% layer, 2, function(unit) {
      range <- c(-max(unit) - 1, -min(unit) + 1)
      unit + stats::uniroot(function(bias) mean(tanh(unit + bias)), range, tol = 1e-14)$root
    })
    x <- tanh(sums)
  }
  list(outputs = x, ranking = apply(round(sums, 5), 1, function(row) order(-row)))
}

map_networks <- function(networks, x, suppressed) {
  results <- lapply(networks, random_network, x = x)
  ranking <- results[[1]]$ranking
  list(
    outputs = results[[1]]$outputs,
    maps = t(vapply(results, function(result) as.double(result$ranking[1, ]), numeric(nrow(x)))),
    by_rank = ranking[1:4, ],
    thinned = ifelse(ranking[1, ] %in% suppressed, 0, ranking[1, ])
  )
}

paint_squares <- function(points, squares, samples) {
  labels <- rep(2, nrow(points))
  for (at in seq_len(nrow(squares))) {
    reach <- pmax(abs(points[, 1] - squares[at, 1]), abs(points[, 2] - squares[at, 2]))
    labels[reach <= squares[at, 3] / 2] <- squares[at, 4]
  }
  seen <- function(rows) ifelse(seq_along(labels) %in% (rows + 1), labels, 0)
  list(parent = labels, samples = t(vapply(samples, seen, labels)), points = nrow(points))
}
