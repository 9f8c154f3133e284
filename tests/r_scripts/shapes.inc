# Sourced by own_classes.R.
square <- function(side) structure(list(side = side), class = c("square", "shape"))
"A sourced file prints only what it is told to."
print("Shapes are ready")
