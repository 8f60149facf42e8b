"""The grader, on nbgrader's own folders and gradebook.

`intake` says whose each file is and `store` keeps it. `choose` finds the notebook, `assess` repairs, runs
and judges it in one of the `workers`, and `autograded` writes it up for Formgrader. `gradebook` is the one
writer of marks. `batch` drives all this for `svm-course grade`, and `nbgrader_hooks` for nbgrader.
"""
