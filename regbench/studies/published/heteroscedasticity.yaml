# Su and Qu (arXiv 2508.16802), Table 3, in the order of its columns. Its headings are garbled in
# our copy, so each column was identified by reproducing its values: the p-values of Breusch-Pagan,
# White, Goldfeld-Quandt and Spearman, then |rho|, Levene's p-value and R^2.
yacht: [1.006588e-12, 4.513610e-18, 2.957812e-155, 2.621576e-13, 0.368, 3.948916e-35, 0.117072]
energy: [4.981111e-62, 1.134108e-100, 5.950234e-54, 2.233622e-13, 0.260, 9.763824e-40, 0.047926]
# Printed with N = 10,000, but the values are those of all 45,730 rows.
protein-full: [0, 0, 1.351570e-143, 0, 0.301, 7.939445e-205, 0.046301]
concrete: [9.204946e-26, 8.574022e-38, 1.757200e-37, 6.057033e-18, 0.264, 5.597492e-24, 0.041329]
wine-red: [1.587975e-13, 1.896220e-26, 3.288921e-9, 3.579995e-16, 0.202, 8.619177e-21, 0.034424]
boston: [6.265431e-9, 2.266143e-25, 5.388709e-15, 3.079593e-4, 0.160, 6.969489e-4, 0.015865]
kin8nm: [4.508460e-50, 2.869093e-301, 7.956050e-39, 3.315300e-41, 0.148, 3.761213e-29, 0.015179]
naval: [1, 0, 2.346512e-3, 3.442543e-33, 0.110, 4.532954e-77, 0.004240]
