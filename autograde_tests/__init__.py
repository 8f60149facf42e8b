"""Hidden checks, a module for each lesson. Keep this package from students."""

# Seeds every hidden input, so that a regrade repeats. Choose your own for each term, here or in the
# environment variable SVM_COURSE_SEED.
SEED = "change me each term"
