"""The ``wallbreak`` command."""

import signal
import sys

from . import _core


def main() -> int:
    """Runs the command line, and returns its exit status."""
    # Python's handler would only set a flag, which the command never looks at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.run(["wallbreak", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
