# Describe the value of each piece of code as JSON, in the form of helper_cases.described.
json_text <- function(x) {
  x <- enc2utf8(as.character(x))
  swaps <- c("\\" = "\\\\", "\"" = "\\\"", "\n" = "\\n", "\t" = "\\t", "\r" = "\\r")
  for (sign in names(swaps)) x <- gsub(sign, swaps[[sign]], x, fixed = TRUE)
  ifelse(is.na(x), "null", sprintf("\"%s\"", x))
}
json_array <- function(texts) paste0("[", paste(texts, collapse = ","), "]")
json_texts <- function(x) if (is.null(x)) "null" else json_array(json_text(x))
json_numbers <- function(x) json_array(ifelse(is.nan(x), "\"NaN\"", ifelse(is.na(x), "null", sub("Inf", "Infinity", sprintf("%.17g", as.double(x))))))
json_object <- function(...) {
  fields <- c(...)
  paste0("{", paste0("\"", names(fields), "\":", fields, collapse = ","), "}")
}

described <- function(x) {
  if (is.null(x)) return("null")
  if (is.list(x)) {
    return(json_object(
      items = json_array(vapply(x, described, "")), names = json_texts(names(x)),
      rows = json_texts(if (is.data.frame(x)) row.names(x))
    ))
  }
  json_object(
    mode = json_text(if (is.ordered(x)) "ordered" else if (is.factor(x)) "factor" else typeof(x)),
    data = if (is.character(x) || is.factor(x)) json_texts(x) else json_numbers(x),
    levels = json_texts(if (is.factor(x)) levels(x)), names = json_texts(names(x)), dim = json_numbers(dim(x)),
    sides = json_array(vapply(dimnames(x), json_texts, "")), titles = json_texts(names(dimnames(x))),
    table = tolower(is.table(x))
  )
}

describe_cases <- function(setup, cases) {
  shared <- new.env()
  eval(parse(text = setup), shared)
  vapply(cases, FUN.VALUE = "", USE.NAMES = FALSE, function(code) {
    set.seed(1, sample.kind = "Rejection")
    tryCatch(
      described(suppressWarnings(eval(parse(text = code), new.env(parent = shared)))),
      error = function(e) json_object(error = json_text(conditionMessage(e)))
    )
  })
}
