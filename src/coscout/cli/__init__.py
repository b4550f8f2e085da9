"""The `coscout` command. Each command imports its work only when it runs, to start quickly."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Annotated

import typer

from coscout.cli import (
    assign,
    authors,
    backtest,
    build,
    collaborators,
    conflicts,
    demo,
    experts,
    export,
    features,
    fetch,
    inspect,
    map,
    organisations,
    pair,
    predict,
    recommend,
    report,
    serve,
    shortlist,
    start,
    study,
    team,
)
from coscout.cli.options import flag
from coscout.cli.overwriting import protecting_inputs
from coscout.cli.terminal import print_error, showing_progress
from coscout.cli.wildcards import expanding_paths
from coscout.errors import CoscoutError, Remedy

ADVICE = {
    Remedy.BUILD: "Make one with `coscout build FILES`, or name another folder with --project.",
    Remedy.OTHER_FOLDER: "Name a new or empty folder with --project.",
    Remedy.RETRAIN: "`coscout build --retrain` remakes it from its sources, "
    "and ids and corrections stay.",
    Remedy.ADD_AGAIN: "Give that file to `coscout build` again, or take it out with --remove ID.",
    Remedy.SOURCES: "`coscout sources` lists them.",
    Remedy.INSPECT: "`coscout inspect` tells what became of each record.",
    **inspect.DOWNLOADS,
    Remedy.SEARCH: "`coscout authors search` lists them all.",
    Remedy.ORGANISATIONS: "`coscout organisations` lists those of the project.",
    Remedy.PAPERS: "`coscout authors show` lists their papers.",
    Remedy.CORRECTIONS: "`coscout authors corrections` lists them.",
    Remedy.WINDOWS: "Choose other years with --t1 and --t2, or add papers with `coscout build`.",
    Remedy.CUTOFF: "Choose other years with --cutoff, or add papers with `coscout build`.",
    Remedy.MAX_AUTHORS: "Set --max-authors lower.",
    Remedy.IN_PIECES: "Write them to a .csv or .parquet file with --output.",
}

app = typer.Typer(
    help="Who is who in a research field, who will write with whom, and who should.",
    epilog="Start with `coscout open`, `coscout start NAME` or `coscout demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)

COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Get started": [
        serve.open,
        start.start,
        demo.demo,
        fetch.fetch,
        inspect.inspect,
        build.build,
        start.update,
        build.sources,
        serve.serve,
        serve.token,
    ],
    "Find people": [
        recommend.recommend,
        pair.pair,
        shortlist.shortlist,
        predict.predict,
        experts.experts,
        team.team,
        conflicts.conflicts,
        assign.assign,
        collaborators.collaborators,
        authors.authors,
        organisations.organisations,
    ],
    "See the whole": [map.map, report.report],
    "Check the evidence": [backtest.backtest, study.study],
    "Take data out": [export.export, features.features],
}
for _panel, _commands in COMMANDS.items():
    for _command in _commands:
        if isinstance(_command, typer.Typer):
            app.add_typer(_command, rich_help_panel=_panel)
        else:
            app.command(rich_help_panel=_panel)(expanding_paths(protecting_inputs(_command)))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"coscout {version('coscout')}")
        raise typer.Exit


@app.callback()
def _start(
    context: typer.Context,
    version: Annotated[
        bool, flag("--version", "Show the version.", callback=_print_version)
    ] = False,
) -> None:
    context.with_resource(showing_progress())


def run(arguments: list[str] | None = None) -> int:
    """Run a command line and give its status: 2 for a user's mistake, with one plain message."""
    try:
        app(arguments, prog_name="coscout", windows_expand_args=False)
    except SystemExit as done:
        return int(done.code or 0)
    except CoscoutError as error:
        print_error(error.advised(ADVICE))
    except UnicodeEncodeError as error:
        typed = error.object[:60].encode(errors="replace").decode()
        print_error(f'"{typed}" is not in the encoding of the locale. Check LANG.')
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        hint = " Free some space and try again." if error.errno == errno.ENOSPC else ""
        print_error(f"{error.strerror or error}{where}.{hint}")
    else:
        return 0
    return 2


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # in which no name with an accent can be typed
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # The work is already spread over the cores; idle BLAS threads would only spin beside it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file or a pipe gets UTF-8. A terminal that is not UTF-8 shows "?".
            as_set = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if as_set else "utf-8", errors="replace")
    if sys.platform == "win32":  # whose shells leave "~" to the program
        sys.argv = [os.path.expanduser(w) if w[:2] in ("~/", "~\\") else w for w in sys.argv]  # noqa: PTH111
    status = run()
    busy = any(thread.name.startswith("block") for thread in threading.enumerate())
    if busy and status == 128 + signal.SIGINT:
        sys.stdout.flush()
        os._exit(status)  # all is cleaned up, and the blocks that are still running write nothing
    sys.exit(status)
