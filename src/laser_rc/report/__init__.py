"""What a study leaves in its results folder: maps, figures and the page."""
