"""Chalknet: a neural network playground."""
