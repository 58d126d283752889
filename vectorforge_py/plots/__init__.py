"""Drawings. These modules import matplotlib, which is optional."""
