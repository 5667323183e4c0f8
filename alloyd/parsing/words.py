"""Word lists that several readers share. Those about controls and messages are in `meaning.py`."""

import re

WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split()
MONTHS = (
    "january february march april may june july august september october november december".split()
)
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBERS = {word: number for number, word in enumerate(_UNITS)} | {
    f"{ten} {_UNITS[unit]}" if unit else ten: 10 * tens + unit
    for tens, ten in enumerate(_TENS, 2)
    for unit in range(10)
}
TOTALS = set(
    "total totals subtotal subtotals sum summe gesamt gesamtsumme gesamtbetrag gesamtergebnis "
    "zwischensumme insgesamt ergebnis totaux somme totale subtotale totaal subtotaal eindtotaal "
    "suma soma summa totalt razem celkem yhteensä toplam "
    "итого 合計 小計 総計 合计 小计 总计".split()
)
"""Labels of a sheet's row of sums."""
TOTAL_QUALIFIERS = set(
    "grand sub sous général general geral generale net gross overall all amount due of rows row "
    "items records entries".split()
)
"""Words that may stand beside such a label."""
IDENTIFYING = set("id number no nr num code reference ref sku zip phone nummer numéro".split())
"""The last word of a name for a number that identifies something."""
NUMBERED = set("order invoice ticket issue case account receipt booking".split())
"""Things whose name alone stands for their number, as in "Order 1042"."""
SEARCHING = {"search", "find", "filter", "q", "query", "suche", "suchen", "recherche", "buscar"}
"""Names of a search field or its button."""
AGREEING = {"yes", "ok", "confirm"}
"""Names of the button that confirms a dialog."""
SIGN_OUT = re.compile(r"\b(sign|log)[\s_-]?(out|off)\b|abmelden|déconne|cerrar sesi", re.IGNORECASE)
"""The name of a control that signs out."""
LOOKING_UP = re.compile(r"(search|find|filter|show|look up|load more)\b|(next|go)$", re.IGNORECASE)
"""The name of a control that only brings up results."""
