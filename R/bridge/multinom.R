# The R half of nnet::multinom.

classes_of <- function(fit) as.character(if (fit$softmax) fit$lab else fit$lev)

both_classes <- function(fit, shares) {
  if (!fit$softmax) shares <- cbind(1 - shares, shares)
  matrix(shares, ncol = length(classes_of(fit)), dimnames = list(NULL, classes_of(fit)))
}

# nnet's own Hessian loops over rows and classes, and on large data takes thirty times as long as the fit.
hessian_of <- function(fit) {
  shares <- both_classes(fit, fit$fitted.values)[, -1L, drop = FALSE]
  if (prod(dim(shares)) * length(stats::coef(fit))^2 < 2e8) return(nnet:::multinomHess(fit))
  design <- stats::model.matrix(fit) * sqrt(c(fit$weights))
  by_class <- lapply(seq_len(ncol(shares)), function(k) design * shares[, k])
  hessian <- -crossprod(do.call(cbind, by_class))
  for (k in seq_along(by_class)) {
    own <- (k - 1L) * ncol(design) + seq_len(ncol(design))
    hessian[own, own] <- crossprod(by_class[[k]], design * (1 - shares[, k]))
  }
  labels <- colnames(design)
  if (fit$softmax) labels <- paste(rep(colnames(shares), each = ncol(design)), labels, sep = ":")
  structure(hessian, dimnames = list(labels, labels))
}

list(
  # Without its Hessian, summary would look for the data again.
  complete = function(fit) {
    if (is.null(fit$Hessian)) fit$Hessian <- hessian_of(fit)
    # Python adds its default limit before it knows that some classes have no rows, and does not show it if unneeded.
    if (length(fit$wts) <= 1000L && isTRUE(fit$call$MaxNWts == 5000)) fit$call$MaxNWts <- NULL
    fit
  },
  parts = function(fit) {
    n_free <- length(classes_of(fit)) - 1L
    list(
      classes = classes_of(fit), softmax = fit$softmax, rank = fit$rank,
      coefficients = matrix(stats::coef(fit), n_free), deviance = fit$deviance, converged = fit$convergence == 0,
      information = fit$Hessian, covariance = stats::vcov(fit),
      `standard errors` = matrix(summary(fit)$standard.errors, n_free),
      probabilities = both_classes(fit, fit$fitted.values)
    )
  },
  predict = function(fit, newdata, type) {
    fit$na.action <- NULL # Python pads the rows that were left out.
    asked <- if (type == "class") type else "probs"
    values <- if (is.null(newdata)) {
      stats::predict(fit, type = asked)
    } else if (nrow(stats::model.frame(stats::delete.response(fit$terms), newdata))) {
      stats::predict(fit, newdata, type = asked)
    } else if (type == "class") { # R fails without a complete row.
      factor(rep(NA, nrow(newdata)), classes_of(fit))
    } else {
      matrix(NA_real_, nrow(newdata), ncol(fit$fitted.values))
    }
    if (type == "class") values else if (type == "probs" && !fit$softmax) c(values) else both_classes(fit, values)
  },
  methods = list(print = print, summary = function(fit, ratios = FALSE) print(summary(fit, Wald.ratios = ratios)))
)
