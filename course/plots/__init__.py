"""Figures: `style` holds what they share, and each lesson has a module named after its topic."""
