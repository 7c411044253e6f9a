"""Reports on a collection of texts, and the review sheet that corrects them."""
