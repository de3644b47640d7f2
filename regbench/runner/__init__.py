"""Plans the missing folds, fits them in parallel and stores their scores."""
