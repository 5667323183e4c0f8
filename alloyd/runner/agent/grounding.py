"""Checks that the figures and quotations in a model's answer come from what it was shown."""

import ast
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal

from alloyd.parsing.meaning import words
from alloyd.parsing.numbers import numbers_in

MAX_COUNT = 31
"""A whole number up to this may be a count, a rank or a day, unless it is money."""
_MAX_CALCULATION_LENGTH = 2000
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_QUOTATION = re.compile(r"“([^“”\n]+)”|(?<!\w)\"([^\"\n]+)\"")
_OPERATORS: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def ungrounded(answer: str, sources: str, calculations: Iterable[str] = ()) -> list[str]:
    """The figures and quotations that neither the sources nor a calculation from them gives."""
    answer, sources = (unicodedata.normalize("NFKC", each) for each in (answer, sources))
    written = set(_FIGURE.findall(sources))
    known = {value for figure in written for value in numbers_in(figure)}
    for calculation in calculations:
        known |= _results(calculation, known)
    missing = [
        match[0]
        for match in _FIGURE.finditer(answer)
        if not (match[0] in written or numbers_in(match[0]) & known or _is_count(match))
    ]
    said = f" {' '.join(words(sources))} "
    quotations = (match[1] or match[2] for match in _QUOTATION.finditer(answer))
    missing += [f"“{e}”" for e in quotations if words(e) and f" {' '.join(words(e))} " not in said]
    return list(dict.fromkeys(missing))


def _is_count(figure: re.Match[str]) -> bool:
    around = figure.string[max(figure.start() - 2, 0) : figure.end() + 2]
    is_money = any(unicodedata.category(each) == "Sc" for each in around)
    return len(figure[0]) <= 2 and int(figure[0]) <= MAX_COUNT and not is_money


def _results(calculation: str, known: set[Decimal]) -> set[Decimal]:
    """Its value, exact and rounded. Empty unless it is arithmetic on known figures and counts."""
    text = re.sub(
        r"[^\d.+*/()-]",
        "",
        calculation[:_MAX_CALCULATION_LENGTH].partition("=")[0].replace("×", "*"),
    )
    with suppress(SyntaxError, ValueError, ArithmeticError, RecursionError):
        tree = ast.parse(text, mode="eval").body
        if isinstance(tree, ast.BinOp):
            value = abs(_value(tree, known))
            return {value, *(value.quantize(Decimal(10) ** -n, ROUND_HALF_UP) for n in range(4))}
    return set()


def _value(node: ast.expr, known: set[Decimal]) -> Decimal:
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        return _OPERATORS[type(node.op)](_value(node.left, known), _value(node.right, known))
    if isinstance(node, ast.Constant):
        value = Decimal(str(node.value))
        if value in known or value in (*range(MAX_COUNT + 1), 60, 100):
            return value
    raise ValueError("not arithmetic on known figures")
