"""`ringback calls`: the record of past calls."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ringback.errors import RingbackError
from ringback.results.formats import Format

if TYPE_CHECKING:
    from ringback.events import Event
    from ringback.store.database import Store

calls = typer.Typer(help="List, read, export and check past calls.", no_args_is_help=True)

Call = Annotated[str, typer.Argument(help="A call's id or the start of it, 'last', or a .jsonl file.")]
_FORMATS = "jsonl and json are events, text is the transcript, markdown is minutes, result is what the webhook sends."


@calls.command("list")
def list_calls(limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many calls.")] = 20) -> None:
    """List the latest calls, newest first, with the messages that callers left."""
    from ringback.replay.transcript import printable

    with closing(_open_store()) as store:
        found = store.recent(limit)
    if not found:
        typer.echo("No calls yet.")
    for call in found:
        minutes, seconds = divmod(round((call.duration_ms or 0) / 1000), 60)
        ending = f"{minutes}:{seconds:02}  {call.end_reason.replace('_', ' ')}" if call.end_reason else "not ended"
        parties = f"{call.caller or '?'} to {call.agent or '?'}"
        turns = f"{call.turns} turn{'' if call.turns == 1 else 's'}"
        typer.echo(printable(f"{call.id}  {call.started.astimezone():%Y-%m-%d %H:%M}  {parties}  {turns}  {ending}"))
        for taken in call.messages:
            sender = ", ".join(filter(None, (taken.name, taken.callback)))
            typer.echo(printable(f"    message{' from ' if sender else ''}{sender}: {taken.message}"))


@calls.command()
def show(call: Call = "last") -> None:
    """Print a call as a conversation."""
    from rich.console import Console

    from ringback.replay.transcript import print_transcript

    print_transcript(_one_call(call), Console())


@calls.command()
def export(
    call: Call = "last",
    form: Annotated[Format, typer.Option("--format", help=_FORMATS)] = Format.jsonl,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")] = None,
) -> None:
    """Write out a call's events, transcript, minutes, captions or results."""
    from ringback.results.export import export
    from ringback.store.jsonl import write_private

    text = export(_one_call(call), form)
    if output is None:
        typer.echo(text, nl=False)
        return
    try:
        write_private(output, text, "w")
    except OSError as error:
        raise RingbackError(f"can't write {output}: {error.strerror}") from error


@calls.command("verify")
def verify_calls(
    call: Annotated[
        str, typer.Argument(help="A call's id or the start of it, 'last', a .jsonl file, or 'all'.")
    ] = "all",
) -> None:
    """Check calls' receipts against the rules, and exit with 1 if one is broken."""
    from ringback.replay.transcript import printable
    from ringback.replay.verify import verify
    from ringback.results.result import end_reason

    breached = False
    for events in _find(call):
        name = printable(events[0].call_id)
        if call == "all" and not end_reason(events):
            typer.echo(f"{name}: skipped, as it has not ended")
            continue
        breaches = verify(events)
        breached |= bool(breaches)
        typer.echo(f"{name}: {'FAILED' if breaches else 'ok'}")
        for breach in breaches:
            typer.echo(f"  {printable(breach)}")
    if breached:
        raise typer.Exit(1)


def _open_store() -> "Store":
    from ringback.settings import Settings
    from ringback.store.database import FILE_NAME, Store

    settings = Settings.load()
    if not (settings.database_url or (settings.data_dir / FILE_NAME).exists()):
        raise RingbackError(
            f"no calls are stored in {settings.data_dir}. Run this where the server ran, or set RINGBACK_DATA_DIR"
        )
    return Store.of(settings)


def _one_call(call: str) -> "list[Event]":
    found = _find(call)
    events = next(found)
    if next(found, None):
        raise RingbackError(f"{call!r} is more than one call. Name one: `ringback calls list` shows their ids")
    return events


def _find(call: str) -> "Iterator[list[Event]]":
    """The events of each call that the argument names. There is at least one."""
    if call.endswith(".jsonl"):
        from ringback.store.jsonl import read_events

        by_call: dict[str, list[Event]] = {}
        for event in read_events(Path(call)):
            by_call.setdefault(event.call_id, []).append(event)
        yield from by_call.values()
        return
    with closing(_open_store()) as store:
        ids = store.call_ids("" if call in {"all", "last"} else call)
        if not ids:
            raise RingbackError(f"no stored call matches {call!r}. `ringback calls list` shows their ids")
        if call == "last":
            ids = ids[-1:]
        elif call in ids:
            ids = [call]
        elif call != "all" and len(ids) > 1:
            raise RingbackError(f"{len(ids)} calls start with {call!r}. Give more of the id")
        yield from map(store.events_of, ids)
