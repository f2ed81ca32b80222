"""What only the workflow needs: the frozen plan, the steps of its rules, and SLURM."""
