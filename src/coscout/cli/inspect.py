"""`coscout inspect`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout.cli.options import flag
from coscout.cli.output import say
from coscout.errors import Remedy
from coscout.report.wording import counted, percent, years

SHOWN_LINES = 10
SHOWN_TYPES = 6
DOWNLOADS = {
    Remedy.FETCH_PUBMED: "`coscout fetch pubmed --pmids FILE` gets the full records.",
    Remedy.FETCH_OPENALEX: "`coscout fetch openalex` gets all that OpenAlex has.",
}


def inspect(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Files, folders, archives.")],
    as_json: Annotated[bool, flag("--json", "Print everything, as JSON.")] = False,
) -> None:
    """Tell what exports hold and lack, and what would become of each record."""
    account = coscout.inspect([path.expanduser() for path in paths])
    if as_json:
        print(account.to_json())
    else:
        print_account(account, in_full=True)


def print_account(account: "coscout.Account", in_full: bool = False) -> None:
    """Print what became of the records. `in_full` adds the kept papers' years, fields and types."""
    formats = Counter(file.format for file in account.files)
    files = ", ".join(f"{counted(count, 'file')} of {name}" for name, count in formats.items())
    say(f"Found {counted(account.records, 'record')} in {files}.", "bold")
    width = len(f"{account.records:,}") + 2
    for fate, count in ({"kept": account.papers} | account.left_out()).items():
        say(f"{count:>{width},}  {fate}")
    if in_full and account.papers:
        _print_contents(account)
    _print_list("Unreadable", account.problems)
    _print_list("Passed over", account.passed_over)
    for download in sorted({file.download for file in account.passed_over if file.download}):
        say(f"  {DOWNLOADS[Remedy[download]]}")
    if strays := account.not_names:
        more = f" and {len(strays) - SHOWN_TYPES:,} more" if strays[SHOWN_TYPES:] else ""
        shown = "; ".join(text.strip(" ,") for text in strays[:SHOWN_TYPES])
        say(f"Left out of bylines, as no person's name: {shown}{more}.", "yellow")
    by_remedy = defaultdict(list)  # so that each remedy is printed once
    for gap in account.lacking:
        by_remedy[gap.advised(DOWNLOADS)].append(f"{gap} {gap.cost}")
    for remedy, gaps in by_remedy.items():
        say("\n".join(gaps), "yellow")
        say(f"  {remedy}")


def _print_contents(account: "coscout.Account") -> None:
    say(f"Years: {years(account.first_year or 0, account.last_year or 0)}")
    say(
        f"Authorships: {account.authorships:,} found; of those kept, "
        f"{percent(account.full_name_share)} have a full given name and "
        f"{percent(account.address_share)} an address"
    )
    say(f"Abstracts: {percent(account.abstract_share)} of the papers")
    if types := [f"{name} {count:,}" for name, count in account.types.items()]:
        say(f"Types: {', '.join(types[:SHOWN_TYPES])}{', …' if types[SHOWN_TYPES:] else ''}")


def _print_list(heading: str, entries: Sequence[object]) -> None:
    for entry in entries[:SHOWN_LINES]:
        say(f"{heading}: {entry}.", "yellow")
    if len(entries) > SHOWN_LINES:
        say(f"  and {len(entries) - SHOWN_LINES:,} more, which `coscout inspect --json` lists.")
