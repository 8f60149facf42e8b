"""A small general solver for convex quadratic programs. It knows nothing about SVMs."""

from course.qp.solver import Infeasible, QPError, Unbounded, solve_qp

__all__ = ["Infeasible", "QPError", "Unbounded", "solve_qp"]
