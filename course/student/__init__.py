"""The student's commands: `start` and `check`."""
