"""What a seat should believe of its opponents, and so what each discard risks."""
