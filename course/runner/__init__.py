"""Runs a repaired notebook in another process, so that checks can call its functions from outside.

`walk` takes the cells in order, `plan` says which may be left out, and `remote` stands in for the student.
`launch` starts and watches the process. That process runs `child`, forked from `server` inside the guards
of `confine`.
"""
