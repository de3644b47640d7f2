"""The studies of the CG-CLR paper (Bu, Kim and Lee, ICLR 2026)."""
