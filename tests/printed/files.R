d <- data.frame(g = c("b", "a", NA, "b", "A"), f = factor(c("u", "v", "u", NA, "u"), c("v", "u", "w")), x = c(1.5, NA, 3, 1e3, -2), n = as.integer(c(5, 2, 2, 7, 1)), l = c(TRUE, NA, FALSE, TRUE, TRUE))
m <- matrix(c(1.5, 2, NA, 40, 5, 6), 2, dimnames = list(c("r", "ss"), c("a", "b", "c")))
s <- c("Braund, Mr. Owen", "a b  c ", "", NA, "é_1.5$")
tt <- table(cyl = mtcars$cyl, am = mtcars$am)

str(read.csv(text = "a,b c,,a\n1, x ,T,1.5\nNA,\"y,\"\"z\",,\n\n3,,F,NA"))
read.csv(text = "a,b\nr1,1,2\nr2,3,4")
read.csv(text = "1,2\n3,4", header = FALSE)
read.csv(text = "a,b")

str(read.csv(text = "a,b,c\n?,x,01\n2, ?,02", na.strings = c("?", ""), stringsAsFactors = TRUE, colClasses = c(c = "character")))
str(read.csv(text = "a,b\n 1, x\n2 ,y ", strip.white = TRUE))

str(read.csv(text = "a,b,c,d,e,f,g\nTrue,1 , NA,0x1A,3000000000,1e3,inf\nFalse,2,2,1,1,.5,-Inf"))
str(read.csv(text = "a,b\n1,2\n3\n,\n  \n4,\"x\ny\""))
read.csv(text = "a,b\n1,2,\n3,4,", row.names = NULL)

read.csv(text = "n,a\nx,1\ny,2", row.names = 1)
read.csv(text = "title\na,b\n1,2\n3,4", skip = 1, nrows = 1)
read.csv(text = "a,b\n1,2", col.names = c("p q", "r"))
read.csv(text = "a b\n1", check.names = FALSE)

str(read.csv2(text = "a;b\n1,5;1.5"))
read.delim(text = "a\tb\nx y\t1")
str(read.csv(text = "a,b,c\n1,2,3", colClasses = c("factor", "NULL", "numeric")))
read.csv(text = "a;b\n1;2", sep = ";")

read.table(text = "a b\nr1  1 'x y' # c\n\n# d\n r2\t2 z ")
str(read.table(text = "1 \"a\"\n2 b"))
read.table(text = "a,b\n1,it's", header = TRUE, sep = ",", quote = "")
read.table(text = "1 2\n3", fill = TRUE)

read.table(text = "1 2\n3")

read.csv(text = "n,a\nx,1\nx,2", row.names = 1)

read.csv("no such file.csv")

write.csv(d)
write.csv(d[5:4, ], row.names = FALSE, na = "", quote = FALSE)
write.csv(m)
write.csv(unname(m))
write.csv(d$f)
write.csv(tt)
write.csv(table(d$g))
write.csv2(d)
write.csv(d[0, ])

write.table(d)
write.table(d, sep = "\t", col.names = NA)
write.table(m, col.names = FALSE, row.names = FALSE)
x <- data.frame(a = c(1e5, 1 / 3, 1e-20, 123456.7), b = "x\"y")
write.table(x)
write.csv(x)

library(data.table); fread('a,b\n"say ""hi"" now",1\nplain,2\n')$a
levels(fread("a,b\nno,1\nYes,2\n", stringsAsFactors = TRUE)$a)
