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
