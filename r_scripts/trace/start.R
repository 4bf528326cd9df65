# Runs a user's script with probes in it. It needs only base R. parity/capture/r_notes.py reads what it writes.
#
# Rscript runs a driver file, whose one line calls start(). That adds a line to the driver for each of the script's
# statements, which forces a promise that holds it. So R's own top level runs and prints each, with no frame above it.

start <- function() {
  notes <- Sys.getenv("PARITY_TRACE_NOTES")
  home <- parent.env(environment())
  # Compiling this code would take longer than running it.
  level <- compiler::enableJIT(0)
  scripts <- Sys.getenv("PARITY_R_SCRIPTS")
  for (file in c("facts.R", "watching.R", "adapters.R", paste0("trace/", c("probes", "chunks", "events", "values"), ".R"))) {
    sys.source(file.path(scripts, file), home, chdir = TRUE, keep.source = FALSE)
  }
  for (locale in c("C.UTF-8", "en_US.UTF-8")) {
    if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", locale))
  }
  job <- as.list(Sys.getenv(paste0("PARITY_TRACE_", c("SCRIPT", "CODE", "PROFILE"))))
  names(job) <- c("script", "code", "profile")
  # R has read these as it started, and the script sees them as the user had them.
  for (name in c("TMPDIR", "OMP_WAIT_POLICY", "R_VSIZE")) {
    usual <- Sys.getenv(paste0("PARITY_TRACE_", name))
    if (nzchar(usual)) do.call(Sys.setenv, `names<-`(list(usual), name)) else Sys.unsetenv(name)
  }
  Sys.unsetenv(grep("^PARITY_(TRACE|R_SCRIPTS)", names(Sys.getenv()), value = TRUE))

  assign(".parity", home, .AutoloadEnv)
  open_notes(notes)
  # A plot would otherwise replace the user's Rplots.pdf.
  options(device = function(...) grDevices::pdf(NULL))
  reg.finalizer(state, function(...) finish(), onexit = TRUE)
  globalCallingHandlers(error = note_error)
  if (nzchar(job$profile)) source(job$profile, chdir = TRUE)

  steps <- as_chunks(with_probes(job$code, normalizePath(job$script)))
  names <- sprintf(".parity_%d", seq_along(steps))
  for (at in seq_along(steps)) {
    step <- call("{", probe(end_top_level), keeping(steps[[at]]), NULL)
    do.call(delayedAssign, list(names[at], step, globalenv(), .AutoloadEnv))
  }
  # The value goes round the promise, which would keep it until R's next full collection of garbage.
  lines <- sprintf("{%s; %s}", names, deparse(probe(give_back)))
  cat(lines, sep = "\n", file = file.path(notes, "driver.R"), append = TRUE)

  pretend_to_run(job$script)
  follow_sourced_files()
  hook("delayedAssign", bquote(.(note_delayed)(x, assign.env)))
  start_watching(state$lookups, 0, NULL)
  if (compiler::enableJIT(-1) == 0) compiler::enableJIT(level)
  invisible()
}

# watching.R expects this of workspace.R, but a script has its process to itself.
keeping_settings <- function(loading) invisible(loading)

pretend_to_run <- function(script) {
  given <- commandArgs()
  own <- seq_len(match("--args", given, length(given) + 1) - 1)
  kept <- sub("^--file=.*", paste0("--file=", gsub("\\", "\\\\", script, fixed = TRUE)), given[own])
  arguments <- c(setdiff(kept, "--no-init-file"), given[-own])
  replace_in_base("commandArgs", function(trailingOnly = FALSE) if (trailingOnly) given[-own][-1] else arguments)
}

# source() itself still runs the file, so its arguments and its frames are as ever.
follow_sourced_files <- function() {
  steps <- as.list(body(source))
  counting <- Position(function(step) identical(step, quote(Ne <- length(exprs))), steps)
  if (is.na(counting)) return()
  locate <- bquote(.parity_file <- if (!missing(file)) .(own_file)(file))
  probe <- bquote(if (length(.parity_file) && !echo) exprs <- .(sourced_with_probes)(.parity_file, exprs))
  follower <- source
  body(follower) <- as.call(c(steps[1], locate, append(steps[-1], probe, counting - 2)))
  replace_in_base("source", follower)
}

own_file <- function(file) {
  if (is.character(file) && length(file) == 1 && quietly(file.exists(file))) outside_r(quietly(normalizePath(file)))
}

sourced_with_probes <- function(path, plain) {
  steps <- quietly(tryCatch(with_probes(path, path, is_main = FALSE), error = function(condition) NULL))
  # It may be in an encoding that only source() was told of.
  if (length(steps) == length(plain)) as.expression(steps) else plain
}
