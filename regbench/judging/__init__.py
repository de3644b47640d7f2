"""What stored results say: verdicts, tests, rulings and the gate, with or without a paper."""
