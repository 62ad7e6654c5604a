"""The pytest plugin. It loads with every test run, so it imports nothing until it is used."""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from voice_oink.testing.replayer import Replayer


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("voice-oink").addoption(
        "--oink-model",
        metavar="FOLDER",
        help="the Vosk model for the `oink` fixture (default: OINK_MODEL, or the installed one)",
    )


@pytest.fixture(scope="session")
def oink(pytestconfig: pytest.Config) -> "Replayer":
    """Replays scenes and game files, with the model loaded once for the whole run."""
    from voice_oink.testing.replayer import Replayer

    return Replayer(pytestconfig.getoption("oink_model"))
