# What the probes do: they append events to a log. parity/capture/recording.py says what each kind means.

# As in parity/capture/probe/limits.py, which explains them.
ROUNDS <- 100L
PRINTING_ROUNDS <- 1000L
DETAIL_BYTES <- 100e6

state <- new.env(parent = emptyenv())
state$guards <- list()
# The statements and the calls that have begun and not ended, outermost first. Each has the sites then `running`.
state$open <- list()
state$frames <- state$printed <- state$detail <- state$cut_short <- 0
# These grow with the script. As parts of `state`, R would copy them at each change.
sites <- unwritten <- list()
visits <- integer()

open_file <- file

open_notes <- function(folder) {
  state$log <- file.path(folder, "log")
  state$output <- file.path(folder, "stdout")
  state$running <- file.path(folder, "running")
  state$lookups <- file.path(folder, "lookups")
  state$process <- Sys.getpid()
}

is_ours <- function() Sys.getpid() == state$process

size_of <- function(path) .Internal(file.info(path, FALSE))$size

# Opening the log costs more than writing to it, so these wait for the next note, which is what uses them.
WAITING <- c("statements", "piece", "ran")

write_note <- function(note, waits = any(note$kind == WAITING)) {
  # Making it may write other notes.
  force(note)
  unwritten[[length(unwritten) + 1L]] <<- note
  if (waits) return()
  connection <- open_file(state$log, "ab")
  on.exit(close.connection(connection))
  serialize(unwritten, connection, ascii = FALSE, xdr = FALSE)
  unwritten <<- list()
}

# Only what the probes need is kept, as each full collection of garbage walks through it.
add_site <- function(facts) {
  write_note(list(kind = "statements", statements = list(facts)))
  site <- length(sites) + 1L
  called <- vapply(facts$calls, `[[`, "", "name")
  sites[[site]] <<- c(facts[c("file", "line", "role", "reads", "assigns")], list(called = called))
  visits[site] <<- 0L
  site
}

write_event <- function(kind, site, name = "", ..., waits = any(kind == WAITING)) {
  inner <- if (length(state$open)) state$open[[length(state$open)]] else list(frame = 0)
  calls <- inner$running
  if (any(calls[length(calls)] == site)) calls <- calls[-length(calls)]
  write_note(list(kind = kind, at = c(site, inner$frame, visits[site], calls), name = name, ...), waits)
}

frame_of <- function(env) {
  if (identical(env, globalenv())) return(0)
  for (entry in rev(state$open)) if (identical(entry$env, env)) return(entry$frame)
  state$frames <- state$frames + 1
}

# An error or a return() leaves entries behind.
push <- function(entry) {
  count <- length(state$open)
  while (count > 0 && state$open[[count]]$depth > entry$depth) count <- count - 1
  entry$running <- c(if (count > 0) state$open[[count]]$running, entry$site)
  state$open <- c(state$open[seq_len(count)], list(entry))
}

note_printed <- function(site) {
  size <- size_of(state$output)
  if (size > state$printed && !is.null(site)) {
    write_event("printed", site, span = c(state$printed, size))
    state$printed <- size
  }
}

innermost_site <- function() {
  running <- if (length(state$open)) state$open[[length(state$open)]]$running
  if (length(running)) running[length(running)] else state$top
}

generator <- function() {
  seed <- globalenv()$.Random.seed
  if (is.null(seed)) "unseeded" else sprintf("%.0f", sum(as.double(seed[-1]), na.rm = TRUE))
}

announce <- function(facts) {
  connection <- open_file(state$running, "a")
  on.exit(close.connection(connection))
  writeLines(paste(facts$line, facts$file), connection)
}

wants_detail <- function(site) visits[site] <= ROUNDS && state$detail < DETAIL_BYTES

begin <- function(site) {
  if (!is_ours()) return()
  env <- parent.frame()
  note_printed(innermost_site())
  visits[site] <<- visits[site] + 1L
  if (!length(state$open)) state$top <- site
  entry <- list(site = site, env = env, frame = frame_of(env), depth = sys.nframe(), generator = generator(),
                cut_short = state$cut_short)
  if (entry$frame == 0 && visits[site] == 1) announce(sites[[site]])
  push(entry)
}

passed <- function(site) {
  if (!is_ours()) return()
  visits[site] <<- visits[site] + 1L
  if (wants_detail(site)) write_event("ran", site)
}

end <- function(site, kept = NULL, is_top = FALSE) {
  at <- length(state$open)
  while (at > 0 && !any(state$open[[at]]$site == site)) at <- at - 1
  if (at == 0 || !is_ours()) return(invisible())
  state$open <- state$open[seq_len(at)]
  entry <- state$open[[at]]
  facts <- sites[[site]]
  note_printed(site)
  if (visits[site] > ROUNDS) {
    state$cut_short <- state$cut_short + 1
  } else if (facts$role != "loop" || entry$cut_short < state$cut_short) {
    # A loop's own statements say what it did, unless some of its rounds were not watched.
    write_event("ran", site, generator = if (generator() != entry$generator) entry$generator)
    for (name in changed_names(facts, entry$env, at == 1)) note_variable(site, name, entry$env)
  }
  if (is_top && kept$visible) {
    write_event("shown", site, "print", items = items_of(kept$value))
  } else if (!is_top && !is.null(kept) && !length(facts$assigns) && wants_detail(site)) {
    write_event("returned", site, pieces = pieces_of(kept$value))
  }
  state$open <- state$open[seq_len(at - 1)]
  invisible()
}

# The value that keeping() left, as visible as it was.
give_back <- function() {
  kept <- state$kept
  state$kept <- NULL
  if (kept$visible) kept$value else invisible(kept$value)
}

# Noting may run the user's methods, which have probes too.
with_kept <- function(noting) {
  kept <- state$kept
  if (is_ours()) noting(kept)
  state$kept <- kept
  give_back()
}

end_giving <- function(site, is_top) with_kept(function(kept) end(site, kept, is_top))

tap <- function(site, via) {
  with_kept(function(kept) {
    # A longer value may yet be changed where it lies, as data.table does, so it cannot wait.
    if (is_single(kept$value)) return(write_event("shown", site, via, single = bare(kept$value), waits = TRUE))
    items <- items_of(kept$value, via)
    if (length(items)) write_event("shown", site, via, items = items)
  })
}

stage <- function(site) {
  with_kept(function(kept) {
    visits[site] <<- visits[site] + 1L
    if (wants_detail(site)) write_event("passed", site, pieces = pieces_of(kept$value))
  })
}

end_top_level <- function() {
  state$open <- list()
  state$error <- NULL
  note_printed(state$top)
}

has_rounds_left <- function(guard) {
  # A function that was saved and loaded again has a copy of its guard, perhaps from another run.
  if (!identical(state$guards[guard$number][[1]], guard)) return(guard$on <- FALSE)
  guard$left <- guard$left - 1L
  guard$on <- guard$left >= 0 && is_ours()
  if (!guard$on) state$cut_short <- state$cut_short + 1
  guard$on
}

enter_round <- function(site, guard) {
  if (!has_rounds_left(guard)) return(FALSE)
  passed(site)
  for (name in sites[[site]]$assigns) note_variable(site, name, parent.frame())
  TRUE
}

enter_function <- function(name, arguments, guard) {
  if (!has_rounds_left(guard)) return(FALSE)
  env <- parent.frame()
  caller <- innermost_site()
  is_entry <- name %in% state$entries && is.null(state$main)
  if (is_entry) state$main <- env
  push(list(env = env, frame = if (is_entry) 0 else (state$frames <- state$frames + 1), depth = sys.nframe()))
  # Only an argument that is a constant can be looked at, as any other may never be evaluated.
  for (argument in if (wants_detail(caller)) setdiff(arguments, "...")) {
    value <- literal_of(do.call(substitute, list(as.name(argument), env)))
    if (!is.null(value)) write_event("argument", caller, argument, pieces = pieces_of(value))
  }
  TRUE
}

# data.table changes a table where it is, and load() and its kin make variables that no statement names.
changed_names <- function(facts, env, is_top) {
  names <- facts$assigns
  if (length(state$delayed)) state$delayed <- setdiff(state$delayed, names)
  if (any(facts$called == ":=" | startsWith(facts$called, "set"))) {
    names <- c(names, Filter(function(name) is.list(value_in(name, env)), facts$reads))
  }
  if (is_top) {
    now <- names(globalenv())
    names <- c(names, now[!now %in% state$known & !startsWith(now, ".")])
  }
  unique(names)
}

note_delayed <- function(name, env) if (identical(env, globalenv())) state$delayed <- c(state$delayed, name)

# NULL for an argument or another promise, which must not be evaluated here.
value_in <- function(name, env) {
  while (!identical(env, globalenv()) && !exists(name, env, inherits = FALSE)) {
    if (identical(env, emptyenv())) return(NULL)
    env <- parent.env(env)
  }
  if (!exists(name, env, inherits = FALSE) || bindingIsActive(name, env)) return(NULL)
  if (identical(env, globalenv())) return(if (!name %in% state$delayed) env[[name]])
  found <- list(do.call(substitute, list(as.name(name), env)))
  if (!is.language(found[[1]])) found[[1]]
}

note_variable <- function(site, name, env) {
  if (visits[site] > ROUNDS) return(state$cut_short <- state$cut_short + 1)
  is_outer <- !exists(name, env, inherits = FALSE)
  if (is_outer || identical(env, globalenv())) state$known <- union(state$known, name)
  value <- value_in(name, env)
  models <- if (is.object(value) && !is_data(value)) Filter(function(item) item$is_model, items_of(value, "bound"))
  write_event("bound", site, name, pieces = if (wants_detail(site)) pieces_of(value), items = models, outer = is_outer)
}

note_error <- function(condition) {
  lacks_package <- inherits(condition, "packageNotFoundError")
  state$error <- list(site = innermost_site(), text = conditionMessage(condition), lacks_package = lacks_package)
}

finish <- function() {
  if (!is_ours()) return()
  stop_watching()
  error <- state$error
  note_printed(innermost_site())
  state$open <- list()
  for (env in c(globalenv(), state$main)) {
    for (name in ls(env)) {
      value <- tryCatch(value_in(name, env), error = function(condition) NULL)
      write_note(list(kind = "final", name = name, items = items_of(value, "final")))
    }
  }
  called <- unique(unlist(lapply(sites, `[[`, "called")))
  loaded <- loadedNamespaces()
  write_note(list(
    kind = "end", error = error$text, site = error$site, lacks_package = error$lacks_package,
    attached = .packages(), secrets = variables_asked_for(),
    homes = vapply(c(character(), called), package_of, ""),
    versions = vapply(loaded, function(package) unname(getNamespaceVersion(package)), "")
  ))
}

# With their values, which .Renviron or the script may have set, so that they can be hidden.
variables_asked_for <- function() {
  entries <- if (file.exists(state$lookups)) readChar(state$lookups, size_of(state$lookups), useBytes = TRUE)
  fields <- strsplit(unlist(strsplit(c(entries, ""), "\036", useBytes = TRUE)), "\037", useBytes = TRUE)
  names <- unique(unlist(lapply(fields, function(entry) if (identical(entry[1], "variable")) entry[2])))
  values <- if (length(names)) Sys.getenv(names, NA, names = TRUE)
  if (!all(is.na(values))) values[!is.na(values)]
}

# "" for the user's own function, and for a name that is no function.
package_of <- function(name) {
  f <- get0(name, globalenv(), mode = "function")
  if (is.primitive(f)) return("base")
  if (is.function(f) && isNamespace(topenv(environment(f)))) environmentName(topenv(environment(f))) else ""
}
