# A value as it is noted: whole, as `items`, where a verdict may rest on it, and otherwise as `pieces`.

# As in parity/capture/probe/limits.py, which explains them.
LONGEST_WHOLE <- 2000
SAMPLE <- 500
MOST_PARTS <- 500
DEEPEST <- 4

# The longest column of ones that is worth its memory.
MOST_ONES <- 2e6

PICTURES <- c("gg", "ggplot", "trellis", "grob", "gtable", "recordedplot", "histogram", "htmlwidget", "patchwork")
TOOLS <- c("connection", "formula", "family", "trainControl", "proc_time", "sessionInfo", "condition", "try-error")
KEPT_ATTRIBUTES <- c("names", "dim", "dimnames", "levels", "tzone", "units")
TYPED <- c("factor", "Date", "POSIXct", "difftime", "integer64", "table")

recent <- new.env()
state$contents <- 0

is_flat <- function(x) inherits(x, "POSIXlt") || (is.atomic(x) && !is.null(x) && !is.complex(x) && !is.raw(x))

is_single <- function(x) !is.object(x) && is.atomic(x) && length(x) == 1

is_plain_list <- function(x) is.list(x) && (!is.object(x) || inherits(x, c("by", "listof", "AsIs")))

is_data <- function(x) is.data.frame(x) || is_flat(x) || inherits(x, c("Matrix", "ftable"))

# Without the attributes that hold no values, and that may be as large as a whole environment.
bare <- function(x) {
  if (is.null(attributes(x)) && (is.numeric(x) || is_flat(x))) return(x)
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (inherits(x, "ftable")) x <- as.table(x)
  if (inherits(x, c("Matrix", "dist"))) x <- as.matrix(x)
  if (is.list(x)) return(lapply(unclass(x), function(item) if (is_data(item)) bare(item)))
  if (!is_flat(x)) return(format(x))
  kept <- intersect(names(attributes(x)), c(KEPT_ATTRIBUTES, if (inherits(x, TYPED)) "class"))
  if (length(kept) < length(attributes(x))) attributes(x) <- attributes(x)[kept]
  x
}

# Writes a note, and gives the number under which it is in the log.
numbered <- function(kind, fields) {
  force(fields)
  state$contents <- state$contents + 1
  write_note(c(list(kind = kind, number = state$contents), fields))
  state$contents
}

# The numbers of a table's flat columns, and NA for the others. Each is written once, as long as it keeps its name.
column_numbers <- function(kind, columns, make, can_change) {
  keys <- sprintf("%s %s", kind, substr(names(columns), 1, 200))
  numbers <- rep(NA_real_, length(columns))
  for (at in seq_along(columns)) {
    known <- if (!can_change) recent[[keys[at]]]
    if (!is.null(known) && identical(known$content, columns[[at]])) {
      numbers[at] <- known$number
    } else if (is_flat(columns[[at]])) {
      numbers[at] <- numbered(kind, make(columns[[at]]))
      if (!can_change) recent[[keys[at]]] <- list(content = columns[[at]], number = numbers[at])
    }
  }
  numbers
}

whole_table <- function(x, in_place) {
  columns <- with_names(unclass(x)[seq_along(x)])
  is_long <- vapply(columns, function(each) length(each) > LONGEST_WHOLE && is_flat(each) && !is.array(each), NA)
  numbers <- column_numbers("content", columns[is_long], function(column) list(values = bare(column)), in_place)
  columns[is_long] <- lapply(numbers, structure, class = "parity_content")
  columns[!is_long] <- lapply(columns[!is_long], bare)
  structure(columns, row.names = .row_names_info(x, 0L), class = "data.frame")
}

with_names <- function(parts) if (is.null(names(parts))) stats::setNames(parts, seq_along(parts)) else parts

# Every number in an object, for taking printed ones back to their full precision.
numbers_in <- function(x, depth = 0) {
  if (depth > DEEPEST || is.environment(x) || is.function(x) || is.language(x)) return(NULL)
  inner <- c(if (is.list(x)) unclass(x), attributes(x)[setdiff(names(attributes(x)), c("dim", "row.names"))])
  own <- if (is.numeric(x) && length(x) <= LONGEST_WHOLE) as.double(unclass(x))
  c(own, unlist(lapply(inner[seq_len(min(length(inner), MOST_PARTS))], numbers_in, depth + 1), use.names = FALSE))
}

# summary() of a table gives only text, so the numbers behind that are made here.
summary_parts <- function(x) {
  is_number <- vapply(x, is.numeric, NA)
  parts <- lapply(x[is_number | vapply(x, is.factor, NA)], function(column) unclass(summary(column)))
  missing <- unlist(lapply(parts, function(part) unname(part["NA's"])))
  main <- names(x)[is_number]
  parts[main] <- lapply(parts[main], `[`, 1:6)
  if (any(!is.na(missing))) parts$`missing values` <- missing[!is.na(missing)]
  list(kind = "summary", parts = parts, main = main)
}

describe <- function(x, name, via, depth = 0) {
  item <- function(value, kind = "", is_model = FALSE, ...) {
    list(list(name = name, value = value, kind = kind, is_model = is_model, ...))
  }
  if (is.null(x) || is.function(x) || is.environment(x) || is.language(x) || inherits(x, c(PICTURES, TOOLS))) {
    return(list())
  }
  is_shown <- via %in% c(PRINTING, "final")
  adapted <- if (via == "summary" && is.data.frame(x)) summary_parts(x) else if (is.object(x) && (is_shown || !is_data(x))) adapt(x)
  if (!is.null(adapted)) {
    return(item(adapted$parts, adapted$kind, TRUE, main = adapted$main, slack = adapted$slack,
                relative_slack = adapted$relative_slack, any_sign = names(adapted$up_to)))
  }
  if (is_data(x)) {
    if (!is_shown && (via == "summary" || prod(NROW(x), NCOL(x)) > LONGEST_WHOLE)) return(list())
    if (is.data.frame(x)) return(item(whole_table(x, inherits(x, "data.table") && via != "final")))
    return(item(bare(x), times = attr(x, "tsp")[-2]))
  }
  if (is_plain_list(x)) {
    if (all(vapply(x, function(each) is.null(each) || (is_flat(each) && length(each) <= LONGEST_WHOLE), NA))) {
      return(item(bare(x)))
    }
    if (depth >= DEEPEST) return(item(NULL, "list"))
    names <- ifelse(nzchar(c(names(x), character(length(x)))[seq_along(x)]), names(x), seq_along(x))
    return(unlist(unname(Map(describe, x, paste0(name, "$", names), via, depth + 1)), recursive = FALSE))
  }
  # A result that was never printed is compared by what printing it would show.
  text <- if (via == "final" || depth > 0) paste(utils::capture.output(print(x)), collapse = "\n")
  item(numbers_in(x), class(x)[1], text = text)
}

# Any object may turn up, and none may stop the script, draw a number or set off a probe.
unnoticed <- function(code, otherwise) {
  seed <- globalenv()$.Random.seed
  process <- state$process
  state$process <- 0
  on.exit({
    state$process <- process
    if (!is.null(seed)) assign(".Random.seed", seed, globalenv())
  })
  quietly(tryCatch(suppressMessages(suppressWarnings(code)), error = function(condition) otherwise))
}

items_of <- function(x, via = "print") {
  if (is_single(x)) {
    return(list(list(name = "", value = bare(x), kind = "", is_model = FALSE)))
  }
  unnoticed(describe(x, "", via), list(list(name = "", value = NULL, kind = class(x)[1], is_model = FALSE)))
}

# The sum of a long column, and how many of its values are missing. BLAS takes a tenth of the time of sum().
totals_of <- function(x) {
  if (length(x) <= MOST_ONES) {
    if (length(state$ones) != length(x)) state$ones <- rep(1, length(x))
    before <- options(matprod = "blas")
    on.exit(options(before))
    total <- c(crossprod(x, state$ones))
    if (!is.na(total)) return(c(total, 0))
  }
  c(sum(x, na.rm = TRUE), sum(is.na(x)))
}

sketch <- function(x) {
  count <- length(x)
  labels <- if (count <= LONGEST_WHOLE) names(x)
  totals <- if (count > LONGEST_WHOLE && (is.numeric(x) || is.logical(x))) totals_of(as.double(x))
  if (count > LONGEST_WHOLE) x <- x[seq.int(1, by = count %/% SAMPLE, length.out = SAMPLE)]
  state$detail <- state$detail + 8 * length(x) + 200
  x <- bare(x)
  dim(x) <- names(x) <- NULL
  list(values = x, labels = labels, length = count, totals = totals)
}

flat_pieces <- function(x, depth = 0) {
  if (is.data.frame(x) || (is_plain_list(x) && depth < 2)) {
    parts <- with_names(unclass(x)[seq_len(min(length(x), MOST_PARTS))])
    if (!is.data.frame(x)) return(unlist(lapply(parts, flat_pieces, depth + 1)))
    numbers <- column_numbers("piece", parts, sketch, inherits(x, "data.table"))
    names(numbers) <- names(parts)
    return(if (!all(is.na(numbers))) numbers[!is.na(numbers)])
  }
  if (is_flat(x)) numbered("piece", sketch(if (is.matrix(x) && length(x) <= LONGEST_WHOLE) t(x) else x))
}

# The numbers of a value's flat pieces, by their names.
pieces_of <- function(x) if (!is.object(x) && is.atomic(x)) flat_pieces(x) else unnoticed(flat_pieces(x), NULL)
