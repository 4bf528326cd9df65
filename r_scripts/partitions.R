# What a set of splits does with its rows, which are counted from 0.

# `trains` and `tests` are lists with an entry per split; `validation` holds the rows that tuning scored.
count_partition_faults <- function(rows, trains, tests, validation) {
  tested <- unlist(tests)
  times <- table(factor(tested, levels = seq_len(rows) - 1L))
  c(
    rows = rows,
    tests = length(tested),
    never = sum(times == 0),
    repeated = sum(times > 1),
    most = max(times),
    trained_on = sum(mapply(function(train, test) sum(test %in% train), trains, tests)),
    validated_on = sum(tested %in% validation)
  )
}

times_tested <- function(rows, tests) tabulate(unlist(tests) + 1L, rows)
