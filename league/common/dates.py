# A date outside these is a slip of the pen.
YEARS = range(1900, 2201)
