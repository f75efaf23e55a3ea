#!/usr/bin/env python
from assessment.cli import main

if __name__ == "__main__":
    main()
