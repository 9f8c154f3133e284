# The R half of knn. wrappers/knn.R defines the fit.

# class::knn tells only the winner's share. A class's share is what it gets against all the others, from the same draws.
class_shares <- function(fit, train, test, cl) {
  ask <- function(cl, l) {
    if (is.null(test)) knn.cv(train, cl, fit$k, l, TRUE, fit$use.all) else knn(train, test, cl, fit$k, l, TRUE, fit$use.all)
  }
  stream <- get_stream()
  shares <- lapply(levels(cl), function(level) {
    on.exit(set_stream(stream))
    vote <- ask(factor(cl == level), 0)
    ifelse(vote == "TRUE", attr(vote, "prob"), 1 - attr(vote, "prob"))
  })
  ask(cl, fit$l)
  do.call(cbind, stats::setNames(shares, levels(cl)))
}

all_shares <- function(fit, test) {
  if (fit$use.all || identical(nrow(test), 0L)) return(class_shares(fit, fit$train, test, fit$cl))
  # One row's voters depend on the draws for the winner before it, so the rows go one at a time.
  one_row <- function(i) {
    if (!is.null(test)) return(class_shares(fit, fit$train, test[i, , drop = FALSE], fit$cl))
    class_shares(fit, fit$train[-i, , drop = FALSE], fit$train[i, , drop = FALSE], fit$cl[-i])
  }
  do.call(rbind, lapply(seq_len(nrow(if (is.null(test)) fit$train else test)), one_row))
}

list(
  parts = function(fit) {
    list(rows = matrix(fit$train, nrow(fit$train)), classes = unname(fit$cl), centre = unname(fit$centre), spread = unname(fit$spread))
  },
  predict = function(fit, newdata, type) {
    # class::knn refuses missing values, so it gets the complete rows.
    complete <- if (!is.null(newdata)) stats::complete.cases(knn_rows(fit, newdata))
    if (!is.null(newdata)) newdata <- newdata[complete, , drop = FALSE]
    values <- switch(type,
      class = stats::predict(fit, newdata),
      share = attr(stats::predict(fit, newdata, prob = TRUE), "prob"),
      prob = all_shares(fit, if (!is.null(newdata)) knn_rows(fit, newdata))
    )
    if (is.null(newdata)) return(values)
    places <- replace(cumsum(complete), !complete, NA)
    if (is.matrix(values)) values[places, , drop = FALSE] else values[places]
  },
  methods = list(print = print)
)
