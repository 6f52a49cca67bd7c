# Makes designs.tsv, designs_samples.tsv and limma_designs.tsv.gz, with limma 3.54. Run it from here.
library(limma)
set.seed(5)
s <- data.frame(
  sample = paste0("S", 1:22), group = rep(c("ctrl", "case"), c(10, 12)),
  patient = paste0("P", c(1:10, 1:12)), batch = sample(c("a", "b", "c"), 22, TRUE),
  age = round(rnorm(22, 60, 9), 1)
)
level <- runif(300, 1, 12)
x <- level + matrix(rnorm(300 * 22), 300) * sqrt(4 / rchisq(300, 4)) * 2 / sqrt(level)
x <- x + outer(rnorm(300), s$group == "case") / 2 + outer(rnorm(300), s$batch == "b")
x[101:300, ][sample(200 * 22, 500)] <- NA
x <- round(x, 3)
dimnames(x) <- list(paste0("G", 1:300), s$sample)
case <- s$group == "case"
p <- function(formula, trend = FALSE) {
  fit <- suppressWarnings(eBayes(lmFit(x, model.matrix(formula, s)), trend = trend))
  fit$p.value[, "caseTRUE"]
}
out <- data.frame(
  paired = p(~ patient + case), covariates = p(~ batch + age + case), trend = p(~case, TRUE),
  everything = p(~ patient + batch + age + case, TRUE),
  adjusted_S1_less_S22 = removeBatchEffect(x, s$batch, covariates = s$age, design = cbind(1, case))[, 1] -
    removeBatchEffect(x, s$batch, covariates = s$age, design = cbind(1, case))[, 22]
)
write <- function(table, file) write.table(table, file, sep = "\t", quote = FALSE, row.names = FALSE)
write(data.frame(gene = rownames(x), x), "designs.tsv")
write(s, "designs_samples.tsv")
write(signif(out, 12), gzfile("limma_designs.tsv.gz"))
