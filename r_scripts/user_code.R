# Running a user's own R code.

# Sources `script` (if any) in an empty workspace, seeds the generator and calls the function `name`.
# Returns its value, and the files that were read on the way if `watch` is set.
call_user_function <- function(script, folder, name, arguments, seed, watch = FALSE) {
  restore_workspace <- set_workspace_aside()
  old_folder <- setwd(folder)
  old_options <- options()
  options(keep.source = TRUE)
  watcher <- if (watch) watch_reading()
  on.exit({
    if (watch) watcher$stop()
    options(old_options)
    setwd(old_folder)
    restore_workspace()
  })
  error <- NULL
  value <- tryCatch(
    withCallingHandlers(
      {
        use_seed(seed)
        if (!is.null(script)) source(script, encoding = "UTF-8")
        f <- find_function(name, script)
        use_seed(seed)
        # Through names, so that a result which deparses its arguments does not hold the data as text.
        symbols <- sprintf("argument%d", seq_along(arguments))
        frame <- list2env(c(list(f = f), stats::setNames(arguments, symbols)), parent = globalenv())
        eval(as.call(c(quote(f), stats::setNames(lapply(symbols, as.name), names(arguments)))), frame)
      },
      error = function(condition) error <<- paste0(innermost_line(sys.calls()), conditionMessage(condition))
    ),
    error = function(condition) {
      if (inherits(condition, "packageNotFoundError")) stop(condition)
      # R runs no calling handler when its stack overflows.
      if (is.null(error)) error <<- conditionMessage(condition)
      structure(list(), class = "failed_call")
    }
  )
  failed <- inherits(value, "failed_call")
  files <- if (watch) watcher$files()
  stream <- get0(".Random.seed", globalenv())
  use_seed(seed)
  list(
    value = if (!failed) as_data(value),
    error = if (failed) error,
    files = files,
    drew = !identical(stream, get(".Random.seed", globalenv())),
    versions = used_versions(name, grep("[.][Rr]$", files, value = TRUE))
  )
}

# Not all that is loaded, which depends on what ran before: those attached, or named as package::function.
used_versions <- function(name, scripts) {
  code <- c(name, unlist(lapply(scripts, readLines, warn = FALSE)))
  named <- Filter(function(package) any(grepl(paste0(package, "::"), code, fixed = TRUE, useBytes = TRUE)), loadedNamespaces())
  packages <- sort(union(.packages(), named), method = "radix")
  versions <- lapply(stats::setNames(nm = packages), function(package) unname(getNamespaceVersion(package)))
  own <- as.character(getRversion())
  c(list(R = own), Filter(function(version) version != own, versions))
}

# Empties the global environment and returns the function that puts it, and the search path, back.
set_workspace_aside <- function() {
  clear <- function() rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  saved <- as.list(globalenv(), all.names = TRUE)
  attached <- search()
  clear()
  function() {
    for (name in setdiff(search(), attached)) detach(name, character.only = TRUE, force = TRUE)
    clear()
    list2env(saved, globalenv())
  }
}

find_function <- function(name, script) {
  parts <- strsplit(name, "::", fixed = TRUE)[[1]]
  if (length(parts) == 2) {
    return(getExportedValue(loadNamespace(parts[1]), parts[2]))
  }
  # A script's function that was renamed must not fall back on one of R's own.
  f <- get0(name, globalenv(), mode = "function", inherits = is.null(script))
  if (is.null(f)) stop(if (is.null(script)) "R has" else paste(script, "defines"), " no function named ", name, ".")
  f
}

# Only users' code is parsed with its line numbers.
innermost_line <- function(calls) {
  for (call in rev(calls)) {
    reference <- attr(call, "srcref")
    file <- if (!is.null(reference)) attr(reference, "srcfile")$filename
    if (length(file) && grepl("[.][Rr]$", file) && file.exists(file)) {
      return(sprintf("%s, line %d: ", file, reference[1]))
    }
  }
  ""
}

# source(), read.csv(), readRDS() and their kin all open their files through these two functions.
watch_reading <- function() {
  opened <- character()
  note <- function() {
    frame <- parent.frame()
    if (!grepl("^[wa]", frame$open)) opened <<- c(opened, normalizePath(frame$description, mustWork = FALSE))
  }
  # A file added to a listed folder can change the answer too.
  listed <- character()
  note_folder <- function() listed <<- c(listed, normalizePath(parent.frame()$path, mustWork = FALSE))
  notes <- list(file = note, gzfile = note, list.files = note_folder, dir = note_folder)
  openers <- names(notes)
  for (opener in openers) suppressMessages(trace(opener, as.call(list(notes[[opener]])), print = FALSE, where = baseenv()))
  list(
    stop = function() for (opener in openers) suppressMessages(untrace(opener, where = baseenv())),
    files = function() {
      found <- unique(c(opened[utils::file_test("-f", opened)], listed[dir.exists(listed)]))
      for (own in normalizePath(c(R.home(), .libPaths(), tempdir()))) found <- found[!startsWith(sprintf("%s/", found), paste0(own, "/"))]
      found[!grepl("^/(dev|proc|sys)/", found)]
    }
  )
}

# A model object holds calls, functions and environments beside its numbers. They come back as text.
as_data <- function(value) {
  if (is.language(value)) {
    return(paste(deparse(value), collapse = " "))
  }
  if (is.function(value) || is.environment(value)) {
    return(sprintf("<%s>", mode(value)))
  }
  if (is.list(value) && !is.data.frame(value)) lapply(unclass(value), as_data) else value
}

# A saved data frame, tibble or matrix, with each date as the text that write.csv() would give.
read_table_rds <- function(path) {
  table <- suppressWarnings(readRDS(path))
  if (!is.data.frame(table) && !is.matrix(table)) stop("it holds a ", class(table)[1], ", not a data frame")
  table <- as.data.frame(table)
  table[] <- lapply(table, function(column) if (inherits(column, c("Date", "POSIXt"))) format(column) else column)
  table
}
