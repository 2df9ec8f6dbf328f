"""Measurements on real code. They take minutes, so they are commands and not tests."""

from cyclopts import App

from tests.benchmarks.accounting import accounting
from tests.benchmarks.canvas import canvas
from tests.benchmarks.captures import captures
from tests.benchmarks.exports import exports
from tests.benchmarks.libraries import libraries
from tests.benchmarks.load import load
from tests.benchmarks.replay import replay
from tests.benchmarks.speed import speed
from tests.benchmarks.weights import weights

app = App(name="bench", help=__doc__, version_flags=[])
for command in (speed, libraries, replay, accounting, weights, exports, captures, canvas, load):
    app.command(command)
app.default(speed)

if __name__ == "__main__":
    app()
