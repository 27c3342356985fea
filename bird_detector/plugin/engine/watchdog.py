"""Run a command, and kill it when standard input closes, as it does if QGIS dies. A script for the engine's Python."""

import os
import subprocess  # nosec B404
import sys
import threading


def main() -> None:
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)  # nosec B603: the plugin's own command

    def watch() -> None:
        os.read(0, 1)
        child.kill()

    threading.Thread(target=watch, daemon=True).start()
    sys.exit(child.wait())


if __name__ == "__main__":
    main()
