"""What a job works with: the score cache, workers and progress bars."""
