"""Simulated databases behind forms, for the planner's tests and its benchmark."""
