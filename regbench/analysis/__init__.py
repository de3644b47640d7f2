"""What stored results say: verdicts, paired tests, ranks, claims and the gate."""
