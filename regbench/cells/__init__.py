"""What a request means today, and which stored result answers it."""
