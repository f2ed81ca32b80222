"""The tuned engine: many runs side by side, in long steps, with exact events where they are dim."""
