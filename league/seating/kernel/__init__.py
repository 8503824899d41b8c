"""The planner's search, compiled. It knows seats and prices, but not what the prices stand for."""
