"""Checks that an installed command runs the app: python -m tests.installed PATH/TO/wine-tui"""

import sys
import tempfile

from tests.terminal import Terminal

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Terminal([sys.argv[1]], cwd=folder) as terminal:
        terminal.until("Converged")
        terminal.press("q")
        sys.exit(terminal.finish())
