# Bu, Kim and Lee (ICLR 2026), Table 18: the 95% interval of the gap over 20 runs.
conduct: [9e-5, 3e-4]
housing: [8e-7, 2e-6]
bike: [2e-6, 6e-4]
electrical: [2e-7, 5e-7]
plant: [1e-5, 3e-5]
wine: [8e-6, 3e-5]
concrete: [1e-2, 4e-2]
