"""The rules and the built-in bots, compiled. Python enters only through `entry`."""
