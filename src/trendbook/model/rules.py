"""Every chosen constant in the package's statistics, with its reason.

The data alone cannot tell slow noise from a quick trend, so some rules must say what counts as
which. The constants elsewhere only limit size, or say how accurately something is computed.
"""

# What counts as a trend
FEWEST_REPEATS = 8  # a wave that repeats this often is noise, and a clearly slower one is trend
DF_ALWAYS_ALLOWED = 20  # enough for a clean curve in a short series ...
POINTS_PER_EXTRA_DF = 15  # ... and a longer one may have more, but never follows single points
FEWEST_WIGGLES = 0.3  # the smoothest trend considered, which no one could tell from a line
LEAN = 1 / 3  # of each wiggle's cost is forgiven, or waves would pass for slow noise ...
WARY_LEAN = 0.6  # ... and more for the band, which must also hold a wave too faint to be seen

# What counts as noise
SHORTEST_MEMORY = 0.2  # in steps. Neighbours are then as good as independent
QUIETEST = 0.2  # of the typical size, or a run of equal values would count as free of error
FEWEST_POINTS = 10  # fewer say too little about their noise for a band, a comb or a visit

# Seasons
MOST_HARMONICS = 6  # enough to give each month of the year a level of its own

# Change-points
BREAK_PRICE = 2  # in deviance, on top of what BIC charges for its date and its size
SHORTEST_LEVEL = 4  # fewer values away from their neighbours are outliers, not a new level
WILD = 5  # standard deviations from the neighbours' median, which a loud stretch seldom reaches

# Combs
FORGOTTEN = 0.05  # a correlation too small for a fit to profit from
COMB_WEIGHT = 0.6  # a comb is noisier than the whole series, so it would choose too large a lam
