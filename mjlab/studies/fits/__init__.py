"""How each fitted file is made. They are inputs: refit one only when a test of it fails."""
