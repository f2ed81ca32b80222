"""The engines that run any model's equations, and what lies around every engine."""
