# Puts probes into a user's code, without changing what it does.
#
# No probe is a function around the code: the code runs in its own frame, so that parent.frame(), sys.call(),
# on.exit() and lazy arguments are as ever. And probes go only where code is known to be run as it stands, never into
# an argument that a function might look at with substitute().

# What they are given is what the script shows, or is on its way there.
PRINTING <- c("print", "show", "cat", "writeLines", "str", "glimpse", "kable", "saveRDS")
FORMATTING <- c(
  "sprintf", "paste", "paste0", "format", "formatC", "prettyNum", "format.pval", "toString", "round", "signif",
  "head", "tail", "summary", "percent", "comma", "dollar", "noquote"
)
PLAIN <- c("(", "c", "list", "+", "-", "*", "/", "$", "[[", "ifelse", "unname", "as.numeric", RUNNING)
# Each takes a table first, and looks at no more of it than its value.
VERBS <- c(
  "mutate", "transmute", "transform", "summarise", "summarize", "reframe", "filter", "subset", "select", "rename",
  "arrange", "group_by", "ungroup", "distinct", "count", "add_count", "slice", "slice_max", "slice_min", "slice_head",
  "left_join", "inner_join", "right_join", "full_join", "semi_join", "anti_join", "merge", "pivot_longer",
  "pivot_wider", "drop_na", "replace_na", "fill", "complete", "na.omit", "relocate", "pull", "rowwise"
)
MAKING_COLUMNS <- c("mutate", "transmute", "transform", "summarise", "summarize", "reframe", "data.frame", "tibble")
# A statement without any of these has nothing inside it to probe.
PROBED <- c("function", "{", "%>%", VERBS, MAKING_COLUMNS, PRINTING, FORMATTING)
# Code that calls these reads its own functions, and so must find them as they were written.
INSPECTING <- c("body", "dput", "dump", "Deriv")
# So must these find a function that they are given by name.
COMPARING <- c("deparse", "identical", "all.equal", "attributes", "as.list", "digest", "hash")
# Probes are found by name, so a function that is saved or sent to a worker takes none of the notes along.
HOME <- quote(.AutoloadEnv$.parity)

with_probes <- function(path, file, is_main = TRUE) {
  lines <- readLines(path, warn = FALSE)
  # The parser takes any bytes in a comment, but its table of tokens does not.
  text <- sub("^\ufeff", "", iconv(lines, "UTF-8", "UTF-8", sub = "byte"))
  plain <- tryCatch(parse(path, keep.source = FALSE), error = function(condition) {
    marked <- parse(text = text, keep.source = FALSE, srcfile = basename(file))
    # Only a byte order mark was in the way.
    if (all(validUTF8(lines))) return(marked)
    if (is_main) write_note(list(kind = "unreadable"))
    stop(condition)
  })
  twin <- parse(text = text, keep.source = TRUE)
  place <- list(file = file, find_line = line_finder(twin), inspects = any(INSPECTING %in% all.names(plain)))
  place$compared <- if (any(COMPARING %in% all.names(plain))) compared_names(plain)
  if (is_main && length(plain)) state$entries <- entry_points(plain[[length(plain)]])
  lapply(seq_along(plain), function(at) {
    if (call_name(plain[[at]]) %in% DIRECTIVES) return(plain[[at]])
    probed_statement(plain[[at]], twin[[at]], at_lines(place, attr(twin, "srcref")[[at]]), TRUE, is_main)
  })
}

compared_names <- function(code) {
  if (!is.call(code) && !is.expression(code)) return(NULL)
  parts <- as.list(code)[if (is.call(code)) argument_places(code) else TRUE]
  own <- if (call_name(code) %in% COMPARING) as.character(Filter(is.name, parts))
  c(own, unlist(lapply(parts, compared_names)))
}

# The functions that a script's last statement just calls, as `main()`. Their variables count as the script's.
entry_points <- function(code) {
  name <- call_name(code)
  if (name %in% c("if", "{", "invisible")) unlist(lapply(as.list(code)[-1], entry_points)) else name
}

at_lines <- function(place, srcref) {
  if (!is.null(srcref)) place$lines <- c(srcref[7], srcref[8])
  place
}

new_site <- function(code, place, role = "", own_only = TRUE, ...) {
  line_of <- function(name) place$find_line(name, place$lines[1], place$lines[2], take = FALSE)
  facts <- facts_of(code, line_of, own_only)
  add_site(c(list(file = place$file, line = place$lines[1], last_line = place$lines[2], role = role, ...), facts))
}

# Runs `code` and leaves its value and visibility in `state`, with no frame of its own.
keeping <- function(code) {
  as.call(list(`[[<-`, call("$", HOME, quote(state)), "kept", as.call(list(quote(.Internal), call("withVisible", code)))))
}

probe <- function(f, ...) as.call(list(call("$", HOME, substitute(f)), ...))

# `twin` is the same code with its lines. A statement `gives` its value if something may use that.
probed_statement <- function(code, twin, place, gives = FALSE, is_top = FALSE) {
  name <- call_name(code)
  if (name %in% c("for", "while", "repeat")) return(probed_loop(code, twin, place))
  if (name %in% c("{", "if")) {
    site <- new_site(if (name == "if") code[[2]], place, "branch")
    for (at in argument_places(code)) {
      is_given <- gives && (name == "if" || at == length(code))
      inner <- at_lines(place, attr(twin, "srcref")[[at]])
      inner$is_conditional <- isTRUE(place$is_conditional) || name == "if"
      if (name == "{" || at > 2) code[at] <- list(probed_statement(code[[at]], twin[[at]], inner, is_given))
    }
    if (is_top) return(call("{", probe(begin, site), keeping(code), probe(end_giving, site, TRUE)))
    return(if (name == "if") call("{", probe(passed, site), code) else code)
  }
  if (name %in% c("break", "next") || (!is.call(code) && !gives)) return(code)
  if (name == "return" && length(code) == 2) {
    code[2] <- list(probed_statement(code[[2]], twin[[2]], place, TRUE))
    return(code)
  }
  site <- new_site(code, place, if (isTRUE(place$is_conditional)) "conditional" else "")
  if (any(all.names(code) %in% PROBED)) code <- probed_expression(code, twin, place, site)
  if (gives) call("{", probe(begin, site), keeping(code), probe(end_giving, site, is_top))
  else call("{", probe(begin, site), code, probe(end, site))
}

# After its first rounds a block runs as it was written, at the cost of one test.
guarded <- function(code, probed, entering) {
  guard <- new.env(parent = emptyenv())
  guard$on <- TRUE
  guard$left <- if (any(PRINTING %in% all.names(code))) PRINTING_ROUNDS else ROUNDS
  guard$number <- length(state$guards) + 1L
  state$guards[[guard$number]] <- entering$guard <- guard
  is_on <- call("&&", call("$", guard, quote(on)), as.call(list(is.environment, HOME)))
  call("if", call("&&", is_on, entering), probed, code)
}

probed_loop <- function(code, twin, place) {
  whole <- new_site(code, place, "loop", own_only = FALSE)
  header <- code
  header[length(code)] <- list(NULL)
  head <- new_site(header, place, "counter")
  body <- probed_statement(code[[length(code)]], twin[[length(code)]], place)
  code[length(code)] <- list(guarded(code[[length(code)]], body, probe(enter_round, head)))
  call("{", probe(begin, whole), code, probe(end, whole))
}

probed_function <- function(code, twin, place, name = "") {
  if (place$inspects || name %in% place$compared) return(code)
  written <- deparse(eval(code, baseenv()))
  place$is_conditional <- FALSE
  body <- probed_statement(code[[3]], twin[[3]], at_lines(place, twin[[4]]), TRUE)
  code[3] <- list(guarded(code[[3]], body, probe(enter_function, name, names(code[[2]]))))
  # It is printed as it was written.
  last <- nchar(written[length(written)], "bytes")
  copy <- srcfilecopy("", written, timestamp = NULL)
  copy$wd <- ""
  code[[4]] <- srcref(copy, c(1L, 1L, length(written), last))
  code
}

tapped <- function(code, site, via) {
  is_fixed <- !is.language(code) || identical(code, quote(...)) || identical(code, quote(.))
  if (is_fixed) code else call("{", keeping(code), probe(tap, site, via))
}

probed_expression <- function(code, twin, place, site) {
  name <- call_name(code)
  if (name == "function") return(probed_function(code, twin, place))
  if (name %in% c("%>%", VERBS, MAKING_COLUMNS)) return(probed_stage(code, twin, place, site))
  if (name %in% ASSIGNMENTS && length(code) == 3) {
    code[3] <- list(if (call_name(code[[3]]) == "function") {
      probed_function(code[[3]], twin[[3]], place, one_line(code[[2]]))
    } else {
      probed_expression(code[[3]], twin[[3]], place, site)
    })
    return(code)
  }
  shows <- name %in% c(PRINTING, FORMATTING)
  for (at in if (shows || name %in% c(PLAIN, APPLYING)) argument_places(code)) {
    inner <- call_name(code[[at]])
    if (name %in% RUNNING && inner == "{") {
      code[[at]] <- probed_statement(code[[at]], twin[[at]], place, TRUE)
    } else if (name %in% APPLYING) {
      is_named_after <- name %in% c("aggregate", "across", "do.call", "by")
      if (inner == "function" && !is_named_after) code[[at]] <- probed_function(code[[at]], twin[[at]], place)
    } else if (is.language(code[[at]]) && !(name == "$" && at == 3)) {
      argument <- probed_expression(code[[at]], twin[[at]], place, site)
      is_value <- at == 2 || (name %in% c("cat", "sprintf", "paste", "paste0") && !isTRUE(nzchar(names(code)[at])))
      code[[at]] <- if (shows && is_value) tapped(argument, site, name) else argument
    }
  }
  code
}

# A stage of a pipe. R's parser has already made `x |> f()` into `f(x)`.
probed_stage <- function(code, twin, place, site) {
  is_piped <- call_name(code) == "%>%"
  own <- if (is_piped) code[[3]] else code
  name <- if (is.name(own)) as.character(own) else call_name(own)
  takes_table <- is_piped || (name %in% VERBS && length(code) > 1 && is.call(code[[2]]))
  if (takes_table) {
    input <- code[[2]]
    while (call_name(input) == "%>%") input <- input[[2]]
    # `. %>% f()` defines a function, and the left side of %<>% is a target.
    if (identical(input, quote(.)) || call_name(input) %in% c("%<>%", "%T>%", "%$%")) return(code)
    code[[2]] <- if (call_name(code[[2]]) %in% c("%>%", VERBS, MAKING_COLUMNS)) {
      probed_stage(code[[2]], twin[[2]], place, site)
    } else if (is.call(code[[2]])) {
      staged(code[[2]], code[[2]], call_name(code[[2]]), place)
    } else {
      code[[2]]
    }
    if (is_piped && name %in% c(PRINTING, FORMATTING)) code[[2]] <- tapped(code[[2]], site, name)
    if (!is_piped) own[2] <- list(NULL)
    if (is_piped && is.name(code[[2]])) own <- call("{", code[[2]], own)
  }
  staged(code, own, name, place)
}

# `own` is the stage without the stages before it.
staged <- function(code, own, name, place) {
  last <- place$lines[2]
  first <- place$find_line(name, place$lines[1], last)
  making <- if (call_name(own) == "{") own[[length(own)]] else own
  columns <- list()
  for (at in if (name %in% MAKING_COLUMNS && !is.null(names(making))) which(nzchar(names(making)))) {
    place$lines <- rep(place$find_line(names(making)[at], first, last), 2)
    columns[[names(making)[at]]] <- new_site(making[[at]], place, "column")
  }
  place$lines <- c(first, max(first, if (length(columns)) place$lines[2]))
  site <- new_site(own, place, "stage", columns = columns)
  call("{", keeping(code), probe(stage, site))
}
