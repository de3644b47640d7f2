# A model in R: least squares, with a Normal predictive distribution. It needs base R alone.
#
# On the files that `regbench splits` wrote (docs/guides/other-languages.md):
#   Rscript linear.R folds SPLITS_FOLDER forecasts.csv [refit]
# For one fold at a time, as linear_in_r.py calls it:
#   Rscript linear.R fit train.csv model.rds
#   Rscript linear.R predict model.rds features.csv forecasts.csv

# Put your own model in these two functions. `x` is a numeric matrix, which may have gaps.
fit_model <- function(x, y) {
  medians <- apply(x, 2, median, na.rm = TRUE)
  medians[is.na(medians)] <- 0
  list(medians = medians, line = lm(y ~ ., data.frame(filled(x, medians), y = y)))
}

forecast <- function(model, x) {
  found <- predict(model$line, filled(x, model$medians), se.fit = TRUE)
  data.frame(prediction = found$fit, std = sqrt(found$se.fit^2 + found$residual.scale^2))
}

filled <- function(x, medians) {
  x[is.na(x)] <- medians[col(x)[is.na(x)]]
  as.data.frame(unname(x))
}

# Reads a table as a matrix, with an indicator for each label of a category but its first.
read_matrix <- function(file) {
  table <- read.csv(file, na.strings = "", encoding = "UTF-8")
  columns <- lapply(table, function(column) {
    if (!is.character(column)) return(as.numeric(column))
    codes <- as.integer(factor(column, exclude = NULL))
    1 * outer(codes, seq_len(max(codes))[-1], "==")
  })
  do.call(cbind, columns)
}

# The target is a table's last column.
features <- function(table) table[, -ncol(table), drop = FALSE]
fit_table <- function(table) fit_model(features(table), table[, ncol(table)])

forecast_dataset <- function(name, folder, parts) {
  table <- read_matrix(file.path(folder, paste0(name, ".csv")))
  splits <- read.csv(file.path(folder, paste0(name, ".splits.csv")))
  do.call(rbind, lapply(split(splits, splits$fold), function(fold) {
    train <- fold$row[fold$part %in% parts]
    test <- fold$row[fold$part == "test"]
    # regbench counts rows from 0, and R from 1. Add 1 to index, and write the numbers as they came.
    model <- fit_table(table[train + 1, , drop = FALSE])
    found <- forecast(model, features(table[test + 1, , drop = FALSE]))
    data.frame(dataset = name, fold = fold$fold[1], row = test, found)
  }))
}

forecast_folder <- function(folder, refit) {
  ending <- "\\.splits\\.csv$"
  names <- sub(ending, "", list.files(folder, ending))
  if (length(names) == 0) stop("There is no NAME.splits.csv in ", folder)
  parts <- if (refit) c("train", "validation") else "train"
  do.call(rbind, lapply(names, forecast_dataset, folder, parts))
}

save_csv <- function(forecasts, file) write.csv(forecasts, file, row.names = FALSE)

args <- commandArgs(trailingOnly = TRUE)
switch(args[1],
  folds = save_csv(forecast_folder(args[2], refit = identical(args[4], "refit")), args[3]),
  fit = saveRDS(fit_table(read_matrix(args[2])), args[3]),
  predict = save_csv(forecast(readRDS(args[2]), read_matrix(args[3])), args[4]),
  stop("Start with folds, fit or predict.")
)
