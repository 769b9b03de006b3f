"""Say what to do if this Python cannot install the book. Any Python must be able to run this."""

import sys

if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit(
        "The book needs Python 3.11 to 3.14, and this is " + sys.version.split()[0] + ".\n"
        "Install one from python.org, and name it: `make lab PYTHON=python3.13`, or on Windows "
        "`py -3.13` in place of `py`."
    )
