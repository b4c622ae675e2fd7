"""What would distract from each chapter: its explorers, figures, checks and stored runs."""
