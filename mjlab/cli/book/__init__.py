"""Hand out, run and export the book. Nothing here knows any one chapter."""
