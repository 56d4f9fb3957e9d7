"""`python -m regwire` runs the command line."""

import os
import sys

from regwire import _core

if __name__ == "__main__":
    sys.exit(_core.run_command_line([b"regwire", *map(os.fsencode, sys.argv[1:])]))
