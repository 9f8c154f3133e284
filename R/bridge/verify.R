# Run a user's script one statement at a time, and describe what each one did. This file's value answers requests.

halves <- new.env(parent = globalenv())
for (file in c("frames.R", "twins.R")) source(file, local = halves)
# The script's own functions must not mask those used here.
local(parent.env(self) <- baseenv(), list(self = environment()))
for (file in c("values.R", "stand_ins.R")) source(file, local = TRUE)

MOST_SHOWN <- 100L # As in pyr_ch6/translator/verification/printed.py, like the two marks.
run <- new.env()

is_plot <- function(x) inherits(x, c("gg", "ggplot", "trellis", "recordedplot", "gtable"))

# From there, print finds the script's own methods.
print_globally <- local(function(x, ...) print(x, ...), list2env(list(print = print), parent = globalenv()))

# Print between marks, and keep the value.
shown <- function(x, ...) {
  is_marked <- sink.number() == 1L && !run$is_printing && length(run$shown) < MOST_SHOWN && !is_plot(x)
  if (is_marked) {
    run$shown <- c(run$shown, list(x))
    run$is_printing <- TRUE
    cat("\001")
    on.exit({
      run$is_printing <- FALSE
      cat("\002")
    })
  }
  print_globally(x, ...)
}

# The plan says how Python holds the value: as a model, an object with fields, text, or a list of such.
describe <- function(x, plan) {
  if (is_plot(x)) return(list(kind = "plot"))
  if (is.function(x)) return(list(kind = "function"))
  if (!is.null(plan$text) && !(is.character(x) && !is.object(x))) {
    return(list(kind = "text", lines = as_utf8(utils::capture.output(print(x)))))
  }
  if (!is.null(plan$fields) && (is.list(x) || isS4(x)) && !is.data.frame(x)) return(describe_object(x, plan))
  if (inherits(x, "formula")) return(list(kind = "formula", lines = as_utf8(deparse1(x))))
  if (inherits(x, c("Date", "POSIXt"))) x <- sub(" 00:00:00$", "", format(x))
  describe_item <- function(item, k) describe_safely(item, if (k <= length(plan$items)) plan$items[[k]])
  describe_value(if (is.list(x) && !is.data.frame(x) && !is.null(plan$items)) unclass(x) else x, describe_item, FALSE)
}

describe_safely <- function(x, plan) {
  tryCatch(describe(x, plan), error = function(e) list(kind = "other", class = as.character(class(x))))
}

# A twin's complete() may look for data that the script no longer has.
facts_of <- function(twin, fit) tryCatch(twin$parts(twin$complete(fit)), error = function(e) twin$parts(fit))

describe_object <- function(x, plan) {
  facts <- if (!is.null(plan$model)) tryCatch(plain(facts_of(halves$twin_of(plan$model), x)), error = function(e) NULL)
  parts <- if (isS4(x)) attributes(x) else unclass(x)
  fields <- intersect(names(plan$fields), names(parts))
  list(
    kind = "object", class = as.character(class(x)), facts = facts, names = fields,
    items = lapply(fields, function(name) describe_safely(parts[[name]], plan$fields[[name]]))
  )
}

plain <- function(x) if (is.list(x)) lapply(x, plain) else if (is_vector(x)) x

variables <- function() {
  found <- as.list(globalenv(), all.names = TRUE)
  found[names(found) != ".Random.seed"]
}

stream <- function() get0(".Random.seed", globalenv(), inherits = FALSE)

run_statement <- function(code) {
  for (statement in parse(text = code, keep.source = FALSE, encoding = "UTF-8")) {
    result <- withVisible(eval(statement, globalenv()))
    if (result$visible) shown(result$value)
  }
}

entries <- list(
  begin = function(root, folder, script, printed, called, homes, seed) {
    for (name in names(homes)) attach_when_needed(name, homes[[name]])
    options(
      digits = 7, scipen = 0, width = 80, OutDec = ".", useFancyQuotes = TRUE, cli.num_colors = 1,
      device = function(...) grDevices::pdf(NULL)
    )
    list2env(list(root = root, script = script, called = called, before = list(), is_printing = FALSE), run)
    setwd(placed(folder))
    run$printed <- file(printed, "w")
    sink(run$printed)
    set.seed(seed)
    list(version = as.character(getRversion()), platform = R.version$platform)
  },
  step = function(code) {
    run$shown <- list()
    run$missing <- run$forgotten <- character()
    raise_stand_ins()
    failure <- tryCatch(run_statement(code), error = identity, script_quit = identity)
    flush(run$printed)
    flush(stdout())
    now <- variables()
    was <- run$before[match(names(now), names(run$before))]
    is_same <- vapply(seq_along(now), function(k) identical(now[[k]], was[[k]]), NA) & names(now) %in% names(run$before)
    run$before <- now
    list(
      error = if (inherits(failure, "error")) as_utf8(conditionMessage(failure)),
      forgotten = run$forgotten,
      has_quit = inherits(failure, "script_quit"),
      missing = c(run$missing, if (inherits(failure, "packageNotFoundError")) failure$package),
      defined = as_utf8(c(character(), names(now))), changed = as_utf8(c(character(), names(now)[!is_same])),
      functions = as_utf8(c(character(), names(Filter(is.function, now)))), stream = stream()
    )
  },
  describe = function(name, plan) {
    before <- stream()
    on.exit(if (!is.null(before)) assign(".Random.seed", before, globalenv()))
    describe_safely(if (is.character(name)) run$before[[name]] else run$shown[[name + 1L]], plan)
  },
  loaded = function() loadedNamespaces(),
  load = function(packages) {
    for (package in packages) requireNamespace(package, quietly = TRUE)
    NULL
  }
)

function(request) {
  withCallingHandlers(
    do.call(entries[[request$entry]], as.list(request$arguments)),
    warning = function(w) tryInvokeRestart("muffleWarning"),
    message = function(m) tryInvokeRestart("muffleMessage")
  )
}
