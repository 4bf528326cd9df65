# What R's parser says of a piece of code. It needs only base R. parity/capture/facts.py has the fields.
#
# This runs uncompiled on every part of a script, so it prefers primitives: any(a == b) is far quicker than %in%.

ASSIGNMENTS <- c("<-", "=", "<<-")
# They call a function that is given by name.
APPLYING <- c(
  "apply", "lapply", "sapply", "vapply", "tapply", "mapply", "Map", "Reduce", "Filter", "by", "ave", "aggregate",
  "replicate", "outer", "sweep", "do.call", "across", "map", "map2", "imap", "pmap", "map_dbl", "map_int", "map_chr",
  "map_lgl", "map_df", "map_dfr", "walk", "walk2", "iwalk", "optim", "optimize", "optimise", "uniroot", "integrate"
)
# They run a block of statements as it stands.
RUNNING <- c(
  "tryCatch", "try", "withCallingHandlers", "suppressWarnings", "suppressMessages", "suppressPackageStartupMessages",
  "system.time", "local", "invisible"
)
# Their arguments are code that is looked at, and not run.
QUOTING <- c("quote", "bquote", "substitute", "expression", "alist", "library", "require")
COLLECTING <- c("list", "c", "data.frame", "tibble", "cbind")
# The first characters of operators. The arguments of the second kind are kept, as those of a function are.
SIGNS <- c("+", "-", "*", "/", "^", "<", ">", "=", "!", "&", "|", "?", "$", "@", "(", "{")
INDEXING <- c("[", "~", ":")
QUALIFYING <- c("::", ":::")
SYNTAX <- c("{", "(", "|>", "%>%", QUALIFYING, "while", "repeat")

call_name <- function(code) {
  if (!is.call(code)) return("")
  head <- code[[1]]
  if (is.call(head) && is_qualified(head)) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

is_qualified <- function(code) is.call(code) && is.name(code[[1]]) && any(as.character(code[[1]]) == QUALIFYING)

# The positions of a call's arguments, without an empty one, as in x[, 1].
argument_places <- function(code) {
  places <- seq_along(code)[-1]
  for (at in places) if (is.name(code[[at]]) && !nzchar(code[[at]])) places <- places[places != at]
  places
}

literal_of <- function(code) {
  if (identical(code, quote(T))) return(TRUE)
  if (identical(code, quote(F))) return(FALSE)
  if (call_name(code) == "-" && length(code) == 2 && is.numeric(code[[2]])) return(-code[[2]])
  if (is.atomic(code) && length(code) == 1 && !is.complex(code) && !is.na(code)) code
}

one_line <- function(code) paste(trimws(deparse(code, 500L, nlines = 4L)), collapse = " ")

# A function that gives the line on which `name` is next written between two lines. Each place is given once.
line_finder <- function(parsed) {
  tokens <- utils::getParseData(parsed)
  tokens <- tokens[tokens$token %in% c("SYMBOL_FUNCTION_CALL", "SYMBOL_SUB"), ]
  lines <- if (length(tokens)) split(tokens$line1, gsub("`", "", tokens$text, fixed = TRUE, useBytes = TRUE))
  function(name, first, last, take = TRUE) {
    own <- lines[[name]]
    if (!length(own)) return(first)
    at <- which(own >= first & own <= last)[1]
    if (is.na(at)) return(first)
    if (take) lines[[name]] <<- own[-at]
    own[at]
  }
}

# `line_of` gives the line of a call by its name. With `own_only`, a block that the code runs is left out, since its
# statements have facts of their own.
facts_of <- function(code, line_of, own_only = FALSE) {
  found <- list(reads = character(), assigns = character(), calls = list(), texts = character(),
                numbers = numeric(), fields = character())
  add <- function(field, value) found[[field]] <<- c(found[[field]], value)

  add_call <- function(name, package, code = NULL) {
    is_operator <- any(startsWith(name, c(SIGNS, "%")))
    arguments <- if (is_operator) list() else lapply(argument_places(code), function(at) {
      given <- code[[at]]
      list(name = c(names(code)[at], "")[1], code = one_line(given), literal = literal_of(given), call = call_name(given))
    })
    add("calls", list(list(name = name, line = line_of(name), package = package, arguments = arguments)))
  }
  walk_target <- function(target) {
    if (is.call(target)) {
      walk(target)
      while (is.call(target) && length(target) > 1) target <- target[[2]]
    }
    if (is.name(target) || is.character(target)) add("assigns", as.character(target))
  }
  walk_function <- function(code) {
    inner <- facts_of(as.call(c(quote(`{`), unname(as.list(code[[2]])), code[[3]])), line_of)
    shared <- if ("<<-" %in% all.names(code[[3]])) inner$assigns
    inner$reads <- setdiff(inner$reads, c(names(code[[2]]), setdiff(inner$assigns, shared)))
    for (field in setdiff(names(inner), "assigns")) add(field, inner[[field]])
  }
  walk_call <- function(code, name) {
    if (is.call(code[[1]]) && is_qualified(code[[1]])) {
      add_call(name, as.character(code[[1]][[2]]), code)
    } else {
      if (nzchar(name) && !any(name == SYNTAX)) add_call(name, "", code)
      if (!any(startsWith(name, c(SIGNS, INDEXING)))) walk(code[[1]])
    }
    for (at in if (!any(name == QUOTING)) argument_places(code)) {
      argument <- code[[at]]
      if (is.name(argument) && any(name == APPLYING) && (at > 2 || name %in% c("Map", "mapply", "do.call"))) {
        add_call(as.character(argument), "")
      }
      if (!(own_only && any(name == RUNNING) && call_name(argument) == "{")) walk(argument)
    }
  }
  walk <- function(code) {
    if (is.name(code)) return(add("reads", as.character(code)))
    if (is.character(code)) return(add("texts", code[!is.na(code)]))
    if (is.numeric(code)) return(add("numbers", as.double(code[!is.na(code)])))
    if (!is.call(code)) return()
    name <- call_name(code)
    if (any(name == QUALIFYING) && is_qualified(code)) {
      add_call(as.character(code[[3]]), as.character(code[[2]]))
    } else if (any(name == ASSIGNMENTS) && length(code) == 3) {
      walk(code[[3]])
      walk_target(code[[2]])
    } else if (name == "$" || name == "@") {
      walk(code[[2]])
      add("fields", as.character(code[[3]])[1])
    } else if (name == "for") {
      add("assigns", as.character(code[[2]]))
      walk(code[[3]])
      walk(code[[4]])
    } else if (name == "function") {
      walk_function(code)
    } else {
      walk_call(code, name)
    }
  }
  walk(code)
  for (field in c("reads", "assigns", "fields")) found[[field]] <- unique.default(found[[field]])
  found
}

# The facts of each statement of a file. A function's or a loop's statements are given one by one. With `items`,
# so is each named part of a list, as a statement that assigns that name.
file_facts <- function(path, items = FALSE) {
  parsed <- parse(path, keep.source = TRUE)
  find_line <- line_finder(parsed)
  statements <- list()
  add <- function(code, first, last, ...) {
    facts <- facts_of(code, function(name) find_line(name, first, last, take = FALSE))
    place <- list(file = path, line = first, last_line = last)
    statements[[length(statements) + 1]] <<- utils::modifyList(c(place, facts), list(...))
  }
  add_items <- function(code, first, last) {
    for (at in if (is.call(code)) argument_places(code)) {
      name <- c(names(code)[at], "")[1]
      if (call_name(code) %in% COLLECTING && nzchar(name)) add(code[[at]], first, last, role = "item", assigns = name)
      add_items(code[[at]], first, last)
    }
  }
  visit <- function(code, first, last) {
    name <- call_name(code)
    defines <- name %in% ASSIGNMENTS && call_name(code[[3]]) == "function"
    if (name == "{" || is.expression(code)) {
      places <- attr(code, "srcref")
      for (at in if (is.expression(code)) seq_along(code) else argument_places(code)) {
        visit(code[[at]], places[[at]][7], places[[at]][8])
      }
    } else if (defines && call_name(code[[3]][[3]]) == "{") {
      visit(code[[3]][[3]], first, last)
    } else {
      add(code, first, last)
      if (items) add_items(code, first, last)
    }
  }
  visit(parsed, 1L, 1L)
  statements
}
