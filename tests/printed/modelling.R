suppressMessages(library(caret)); set.seed(1); three <- trainControl("cv", 3)
fit <- function(method, d = iris) train(Species ~ ., d, method = method, trControl = three); tail_of <- function(x) { lines <- capture.output(x); writeLines(lines[-(1:which(lines == "")[2])]) }

both <- resamples(list(lda = fit("lda"), cart = fit("rpart"), knn = fit("knn"))); both$values; modelCor(both)
tail_of(both); tail_of(summary(both)); tail_of(diff(both)); tail_of(summary(diff(both))); summary(both)$statistics$Kappa

tree <- fit("rpart"); confusionMatrix(tree); confusionMatrix(tree, "none"); confusionMatrix(tree, norm = "average")$table

varImp(fit("knn")); varImp(fit("lda", droplevels(iris[51:150, ])), scale = FALSE)

near <- knn3(Species ~ Sepal.Length + Sepal.Width, iris, k = 4); near; predict(near, iris[70:75, ]); runif(1)
table(predict(near, iris, type = "class")); runif(1); predict(knn3(as.matrix(iris[1:2]), iris$Species), iris[c(1, 60), 1:2])

str(createMultiFolds(iris$Species, 2, 2)); str(createResample(iris$Species, 2)); runif(1)

library(C50); settings <- C5.0Control(minCases = 10, CF = 0.1, winnow = FALSE); settings$seed
table(predict(C5.0(Species ~ ., iris, control = settings), iris)); runif(1)

xtabs(~ mtcars$am + mtcars$vs); with(mtcars, xtabs(hp ~ am)); t.test(mtcars$mpg ~ mtcars$am)
aggregate(iris$Sepal.Width ~ iris$Species, FUN = mean); aggregate(iris$Sepal.Width ~ Species, iris, max)
y <- mtcars$mpg; g <- mtcars$cyl; kruskal.test(y ~ g); aggregate(cbind(y, mtcars$hp) ~ g, FUN = median)

plyr::ldply(1:2, function(i, by) data.frame(a = i * by), by = 3); plyr::ldply(list(u = 1, v = 2), function(i) c(a = i, b = 2))
library(plyr); ddply(iris, .(Species), summarise, m = mean(Sepal.Width), n = length(Species)); ddply(mtcars, c("cyl", "am"), nrow)
head(ddply(iris, ~Species, transform, z = rank(Sepal.Width)), 2); purrr::set_names(c("a", "b"))

prop.test(c(15, 25), c(50, 50)); prop.test(15, 50); prop.test(c(15, 25, 10), c(50, 50, 40)); prop.test(0, 9, 0.2)
prop.test(table(mtcars$am, mtcars$vs), correct = FALSE); prop.test(table(mtcars$am)); prop.test(c(5, 6), c(20, 21))$conf.int[1:2]
var.test(mpg ~ am, mtcars); var.test(mtcars$mpg, mtcars$wt)$conf.int[1]; format.pval(c(0.1, 0.0001, 1e-27)); format.pval(0.012345, 2)

for (way in c("complete", "single", "average", "ward.D", "ward.D2")) for (d in list(iris[1:4], mtcars, round(iris[1:2]))) {
  h <- hclust(dist(d), way); print(head(cutree(h, 4), 3)); cat(cutree(h, 5), cutree(h, h = 2.1), h$order, h$merge, tail(h$height), "\n")
}
tail_of(hclust(dist(mtcars, "manhattan")))

library(pROC); y <- MASS::Pima.te$type; p <- MASS::Pima.te$glu; a <- roc(y ~ p); b <- roc(y, MASS::Pima.te$bmi); d <- roc(type ~ bmi, MASS::Pima.te)
roc.test(a, b); roc.test(a, d); roc.test(a, d, paired = FALSE); few <- roc(y[1:200], p[1:200]); roc.test(few, b)

small <- nnet::multinom(Species ~ 1, iris, trace = FALSE); large <- nnet::multinom(Species ~ Sepal.Width, iris, trace = FALSE)
anova(large, small); anova(small, large)[2, 6]

read.csv(text = "a,b\nNaN,1\nNA,2")

uneven <- droplevels(iris[51:130, ]); three <- trainControl("cv", 3, sampling = "down"); fit("rpart", uneven); runif(1)
three <- trainControl("cv", 3, sampling = "up"); up <- train(Species ~ ., uneven, method = "lda", preProcess = "center", trControl = three)
tail(capture.output(up), 7); up$finalModel$counts; runif(1)

library(reshape2); dcast(mtcars, cyl + vs ~ am, value.var = "mpg", mean); dcast(mtcars, cyl ~ am)
dcast(melt(table(a = mtcars$am, b = mtcars$vs)), a ~ b)

for (d in list(iris[1:4], mtcars[1:5])) for (way in c(TRUE, FALSE)) {
  p <- princomp(d, cor = way); writeLines(capture.output(p)[-(1:2)]); print(summary(p)); print(loadings(p))
  print(head(p$scores, 2)); print(predict(p, d[3:4, ])); print(p$loadings[, 1:2]); print(p$scale)
}

pick <- function(way = c("tree", "forest")) { way <- match.arg(way); way }; pick(); pick("for"); sapply(c("a b", NA), function(x) strsplit(x, " ")[[1]][1], USE.NAMES = FALSE)

cm <- confusionMatrix(factor(c(1, 1, 2, 2), 1:4), factor(c(1, 2, 3, 3), 1:4)); cm$overall; cm$byClass
cm <- confusionMatrix(factor(c(1, 1), 1:2), factor(c(2, 2), 1:2)); cm$overall; cm$byClass
x <- apply(iris[1:2] > 3, 2, as.character); e1071::naiveBayes(x, factor(iris$Species))$tables[1]

gaps <- iris[c(1, 60), ]; gaps[1, 1:2] <- NA; g <- glm(Species == "setosa" ~ Sepal.Width, binomial, iris)
predict(g, gaps); predict(g, gaps, type = "response"); predict(g, gaps, type = "response", se.fit = TRUE)$se.fit
predict(MASS::lda(Species ~ ., iris), gaps)$posterior; predict(nnet::multinom(Species ~ Sepal.Width, iris, trace = FALSE), gaps, "probs")
aliased <- glm(am ~ wt + I(2 * wt), binomial, mtcars); coef(aliased); confint.default(aliased); anova(aliased)$Deviance; drop1(g)$Df
x <- gaps$Sepal.Width; dnorm(x); qlogis(x / 9); pmax(x, 1); scale(x)[, 1]; rowMeans(gaps[1:2]); diff(x); x %*% x; rank(x); outer(x, x)

for (k in 1:40) { m <- matrix(sample(0:sample(c(6, 30, 400), 1), 4, TRUE), 2); print(fisher.test(m, alternative = c("t", "t", "l", "g")[k %% 4 + 1])) }
for (k in 1:8) cat(fisher.test(matrix(sample(0:7, 6 + 3 * (k > 4), TRUE), 3))$p.value, "\n")
fisher.test(mtcars$cyl, mtcars$gear); fisher.test(table(MASS::birthwt$low, MASS::birthwt$race))

mcnemar.test(mtcars$am == 1, mtcars$vs == 1); bartlett.test(mpg ~ cyl, mtcars); table(I(mtcars$wt > 3)); binomial()$linkinv(0.3)
library(purrr); map2_dbl(1:2, c(5, 7), ~ .x * .y); map2(c(a = 1), 2, function(u, v) u + v); walk(1:2, ~ cat(.x, "\n"))
as.data.frame(tidyr::expand_grid(cost = 1:2, kernel = c("b", "a"))); formatC(3.14159, 8, 2)
data.table::fwrite(data.frame(a = c(1.5, NA, 1e5, 1 / 3), b = c("a,b", NA, "", 'q"'), c = c(TRUE, NA, FALSE, TRUE)))

summary(knn3(Species ~ ., iris)); summary(knn3(iris[1:4], iris[, 5])); summary(knn3(factor(am) ~ wt + factor(cyl), mtcars))
group <- iris$Species; aggregate(as.matrix(iris[1:2]) ~ group, FUN = mean); names(data.frame(b = list(1:200 / 7), list(c(0, 0, 1:198 + 0.5))))
