"""Ctrl-C while the command is still loading."""

import subprocess
import sys

import pytest

PROGRAM = """
import sys

class Interrupter:
    def find_spec(self, name, *_):
        package = name.partition(".")[0]
        if package != "layerdiff" and package not in sys.stdlib_module_names:
            raise {error}

sys.meta_path.insert(0, Interrupter())
from layerdiff.cli import main
main()
"""


@pytest.mark.parametrize("error", ["KeyboardInterrupt", "ImportError from KeyboardInterrupt()"])
def test_ctrl_c_in_the_first_librarys_import_prints_nothing(error):
    command = [sys.executable, "-c", PROGRAM.format(error=error), "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (130, "")
