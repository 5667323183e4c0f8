"""`python -m alloyd`: the same as the `alloyd` command."""

from alloyd.cli import main

main()
