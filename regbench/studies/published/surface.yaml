# Bu, Kim and Lee (ICLR 2026), Section 4.1: the p-value of each K against one fewer.
3: "< 0.001"
4: "0.038"
