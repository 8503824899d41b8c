#!/usr/bin/env python
from getaway.cli import main

if __name__ == "__main__":
    main()
