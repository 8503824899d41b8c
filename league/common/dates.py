# A date outside these years is taken to be a typing mistake.
YEARS = range(1900, 2201)
