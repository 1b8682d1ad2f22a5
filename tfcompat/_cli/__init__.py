"""The ``tfcompat`` command. Each subcommand is a module with ``main(argv)``, imported only when chosen."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from typing import Sequence

from tfcompat import __version__

_COMMANDS = {
    "check": "report which releases code runs on, and what breaks on the others",
    "fix": "rewrite code so that it runs on a newer release with the same numbers",
    "run": "run an unmodified TensorFlow 1 program on TensorFlow 2",
    "why": "show the history of one name, or explain a pasted error",
    "snapshot": "record the API of any package",
    "diff": "compare two snapshots or two TensorFlow releases",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tfcompat", description="Let code survive TensorFlow's API changes."
    )
    parser.add_argument("--version", action="version", version=f"tfcompat {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    name = _parser().parse_args(arguments[:1]).command
    command = importlib.import_module(f"{__name__}.{name}")
    if name == "run":  # The hosted program owns its streams and its exceptions.
        return command.main(arguments[1:])
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # Users' text must print under any locale.
            stream.reconfigure(errors="backslashreplace")
    try:
        status = command.main(arguments[1:])
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # As in `tfcompat check | head`; Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
