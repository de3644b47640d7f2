# Bu, Kim and Lee (ICLR 2026), Appendix F.9: what its text says of Figures 8 and 9.
dataset: concrete
least_singular_value: 1.0
greatest_singular_value: 25.0
least_curvature: 6.0
greatest_curvature: 1300.0
