"""What each move is worth: backward induction near ready, and an estimate beyond."""
