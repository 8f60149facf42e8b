"""Notebooks as data: finding the lessons, reading what students saved, and repairing it."""
