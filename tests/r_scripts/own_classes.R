# Classes of the script's own, partly from another file, and output sent to a file.
source("shapes.inc")
s <- square(2)
s
s$side <- 3
class(s)
unclass(s)

area <- function(x, ...) UseMethod("area")
area.shape <- function(x, times = 1, ...) x$side^2 * times
area.default <- function(x, ...) NA
print.square <- function(x, ...) cat("A square of", x$side, "\n")
summary.square <- function(object, ...) object$side + 1
predict.square <- function(object, newdata, ...) newdata * object$side
print(s)
list(s, 1)
c(area(s, times = 2), area(1), summary(s), sapply(list(s, s), summary))
summary(1:3)
predict(s, newdata = 1:2)
s |> predict(4)

sink("report.txt")
s
summary(glm(am ~ wt, binomial, mtcars))
sink()
sink("report.txt", append = TRUE, split = TRUE)
cat("The end\n")
sink()
tail(readLines("report.txt"), 2)
