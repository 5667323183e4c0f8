"""`alloyd practice`: the practice site without the daemon."""

from contextlib import suppress

import click

from alloyd.cli.output import out, say


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free port.")
def practice(port: int) -> None:
    """Serve the practice site in the foreground, and print its address."""
    import asyncio

    from alloyd.practice import serve

    async def serve_forever() -> None:
        async with serve(port) as url:
            out(url)
            say("The practice site is being served. Press Ctrl-C to stop.")
            await asyncio.Event().wait()

    with suppress(KeyboardInterrupt):
        asyncio.run(serve_forever())
