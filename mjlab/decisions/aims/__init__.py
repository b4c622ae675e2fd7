"""What a hand can play for under a rule set, and a quick estimate of what that is worth."""
