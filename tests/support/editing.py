"""A workflow worth editing, and edits written as the API takes them."""

from pydantic import TypeAdapter

from alloyd.domain.edits import Edit
from alloyd.editing.apply import edited
from support.actions import click, compiled, enter, go, link, save, select

_EDIT = TypeAdapter(Edit)


def errand():
    """a0 reads a price; a4 saves it in the shop; a8 goes on there, and saves a note."""
    return compiled(
        go("https://prices.example/?q=start"),
        enter("Product", "Blue Kettle"),
        click(link("Blue Kettle", rank=0), to="https://prices.example/p/Blue%20Kettle"),
        select("EUR 49.90"),
        go("/new"),
        enter("Price", "EUR 49.90"),
        enter("City", "Tokyo"),
        save(to="/done"),
        enter("Note", "Checked"),
        save(),
    )


def ask(op, **fields):
    return _EDIT.validate_python({"op": op, **fields})


def after(workflow, op, **fields):
    return edited(workflow, [ask(op, **fields)])[0]
