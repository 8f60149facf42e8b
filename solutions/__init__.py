"""The reference answers, a module for each lesson. `svm-course build` copies them into source/."""
