"""What only the workflow needs: the frozen plan, locks, and the steps that its rules run."""
