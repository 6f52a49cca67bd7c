# Writes edger_filter.tsv: the genes of counts.tsv that filterByExpr keeps. Run it in this folder.
library(edgeR)
counts <- as.matrix(read.delim("counts.tsv", row.names = 1))
# Four copies at other depths, so that groups can be larger than ten.
counts <- cbind(counts, round(counts / 3), round(counts / 7), counts * 2)
kept <- sapply(c(1, 2, 3, 10, 11, 12), function(size) {
  filterByExpr(counts, group = rep(1:2, c(size, ncol(counts) - size)))
})
colnames(kept) <- c(1, 2, 3, 10, 11, 12)
write.table(kept + 0, "edger_filter.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
