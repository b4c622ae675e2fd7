"""Seating players, running hands and matches, and their results."""
