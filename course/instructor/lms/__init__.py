"""Rosters and gradebooks from Canvas and Moodle, feedback zips for both, and Gradescope's autograder."""
