depth <- function(n) if (n == 0L) 0L else depth(n - 1L) + 1L

words <- scan("stdin", "", quiet = TRUE)
n <- as.integer(words[2])
if (words[1] == "fill") kept <- lapply(seq_len(n), function(i) numeric(131072))
cat(depth(n), "\n")
