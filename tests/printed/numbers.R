d <- read.csv(text = "a,b,n\n1.5,2,60000\n2.25,NA,70000\n7,5,2000000000\n3,1,4"); one <- read.csv(text = "y\n3\n1\n2")

x <- c(a = 0, b = 1, c = NA) / c(0, 2, 1); x; -x; abs(x); round(x, 2); is.nan(x); is.na(x); 1 - x; x^2; exp(-x)
cat(x, "\n"); paste(x); format(x); sprintf("%.2f", x); data.frame(x); cbind(x, x); str(x); mean(x[1:2]); sum(x[1:2])
NaN; c(NaN, NA); -d$b; sqrt(-1); log(-1); Inf - Inf; mean(numeric(0)); as.numeric(c("NaN", "NA")); as.integer(NaN)
plogis(d$b); pnorm(-d$b); sd(1); var(1); cor(1:3, c(1, 1, 1)); median(c(NaN, 1)); summary(NA_real_); max(x[1:2])
tibble::tibble(x = unname(x)); x[is.nan(x)] <- 0; x; ifelse(is.nan(0 / 0), 0, 1); scale(c(1, 1))[, 1]; tapply(1:2, factor(1:2, 1:3), mean)

t <- table(factor(c(1, 1, 2), 1:3), factor(c(1, 2, 2), 1:3)); diag(t) / colSums(t); prop.table(t, 1)
colMeans(d[0, ]); rowMeans(d[2, 2, drop = FALSE], na.rm = TRUE); mean(d$b); cumsum(d$b); cor(d); colMeans(d)

d$n * d$n; d$n * 2L; d$n + d$n; d$n * 2; d$k <- d$n + 1; d$k * d$n; k <- 3; d$k <- k * d$n; d$k * d$k; d$n * nrow(d); sum(d$n) + sum(d$n); .Machine$integer.max + 1L; 50000L * 50000L
t <- table(rep(1:2, 500), rep(1:2, each = 500)); (t[1, 1] + t[1, 2]) * (t[1, 1] + t[2, 1]) * sum(t[2, ]) * sum(t[, 2])
a <- 1L; b <- 1L; for (k in 1:50) { s <- a + b; a <- b; b <- s }; b; n <- length(1:50000); n * n; n^2; n * (n - 1)
z <- 1:3 + 50000; z * z; e <- data.frame(z); e$z * e$z; f <- function(x) x * x; f(z); f(d$n * 10); f(50000); d[1:2 + 1, ]

set.seed(1); none <- d[d$a > 9, ]; sample(1:nrow(none)); sample(1:0); sample(nrow(none)); d[sample(1:nrow(d)), ]

one[2:3, ]; one[one$y > 1, ]; y <- one[-1, ]; y; length(y); one[2:3, , drop = FALSE]; mean(one[c(1, 3), ])

d$a <- scale(d$a); d$z <- scale(d["b"]); summary(d); summary(d[-1, ]); d$a <- as.numeric(d$a); summary(d[1:2])

d[1:2] <- lapply(d[1:2], scale); summary(d)

d[1:2] <- scale(d[1:2]); summary(d)

mtcars$wt[1:3]; which.max(mtcars$mpg); mtcars[, 1][1:2]; with(mtcars, hp[1:2]); head(mtcars[mtcars$am == 1, ]$hp)
rownames(d) <- letters[1:4]; d$a; d[["b"]]; d[, 1]; with(d, a); e <- data.frame(k = c(u = 1, v = 2)); e$k

g <- glm(am ~ wt + hp, binomial, mtcars); print(anova(g, test = "Chisq"), digits = 3); print(logLik(g), digits = 3)
print(t.test(mpg ~ am, mtcars), digits = 3); print(summary(prcomp(iris[1:4])), digits = 2)
print(dist(iris[1:3, 1:4]), digits = 2); print(aggregate(mpg ~ am, mtcars, range), digits = 2)
print(pROC::auc(mtcars$am, fitted(g)), digits = 2); print(pROC::ci.auc(mtcars$am, fitted(g)), digits = 2)
set.seed(1); print(kmeans(iris[1:4], 2), digits = 2); print(ftable(prop.table(Titanic[, , 1, ])), digits = 2)

library(rpart); set.seed(1); capture.output(summary(rpart(Species ~ ., iris), digits = 3))[-(1:2)]
tail(capture.output(summary(nnet::multinom(Species ~ Sepal.Width, iris, trace = FALSE), digits = 3)), 12)
