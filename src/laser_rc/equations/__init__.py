"""A model's plain function, traced once into terms, and the methods that step those.

Nothing here imports numba, and nothing knows of lasers' parameters.
"""
