"""Figures with sliders: `sliders` holds what they share, and each lesson has a module."""
