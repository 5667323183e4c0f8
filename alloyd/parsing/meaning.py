"""What the wording of a control or message says, in the languages that Alloy knows."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

_DEEDS = {
    "save": "save update create submit confirm speichern erstellen bestätigen übernehmen "
    "enregistrer créer valider confirmer guardar crear confirmar salvar salva opslaan 保存",
    "send": "send senden absenden envoyer enviar invia verzenden 送信 发送",
    "delete": "delete remove destroy erase discard trash löschen entfernen supprimer eliminar "
    "borrar excluir elimina verwijderen 削除 删除",
    "publish": "publish post tweet veröffentlichen publier publicar pubblica 发布",
    "pay": "pay buy purchase checkout transfer donate bezahlen kaufen payer acheter pagar comprar",
    "approve": "approve genehmigen approuver aprobar",
    "reject": "reject deny ablehnen refuser rechazar",
    "archive": "archive archivieren archiver archivar",
    "deactivate": "deactivate disable",
    **{word: word for word in ("unpublish", "unsubscribe", "revoke", "refund", "deploy")},
}
_DEED_OF = {word: deed for deed, group in _DEEDS.items() for word in group.split()}
_QUALIFIERS = set(
    "all every everyone everything both not no don never draft and another continue copy "
    "permanently forever later test cancel as without alle nicht und entwurf tout tous et pas "
    "brouillon todo todos y borrador".split()
)
_CANCELLING = {"cancel", "no", "no cancel", "never mind", "go back", "no take me back", "keep it"}
_CANCELLING |= {"abbrechen", "nein", "annuler", "non", "cancelar", "annulla", "annuleren"}
_CLOSING = {"close", "dismiss", "x", "schließen", "fermer", "cerrar"}
_MILD = {"add", "ok", "done", "apply"}
_COMMANDS = set(
    "add new edit change view open show details more next previous back go select manage download "
    "export import upload search sign log login logout cancel close continue reply forward".split()
)
_SIGN_IN = re.compile(
    r"\b(sign|log)[\s_-]?(in|on)\b|authenticat|anmeld|einloggen|connexion|connecter|iniciar sesi"
    r"|entrar|accedi|inloggen|ログイン|登录",
    re.IGNORECASE,
)
_REFUSING = re.compile(
    r"\b(not|nothing|no changes?|cannot|can.t|couldn.t|wasn.t|unable|errors?|fail(ed|ure|s)?"
    r"|invalid|denied|refused|rejected|forbidden|required|must|already|wrong|incorrect|expired"
    r"|try again|nicht|fehler|ungültig|erreur|impossible|échec|inválido|no se)\b",
    re.IGNORECASE,
)
_AFFIRMING = re.compile(
    r"\b(success(ful(ly)?)?|saved|created|added|updated|changed|deleted|removed|published|sent"
    r"|submitted|stored|archived|moved|approved|thank you"
    r"|erfolgreich|gespeichert|erstellt|enregistrée?|succès|guardado|éxito)\b",
    re.IGNORECASE,
)
_NONE = re.compile(r"(?<![\w.,:/#-])0 [^\W\d]")
"""As in "0 rows were deleted"."""
_NONE_DONE = re.compile(
    rf"(^|{_AFFIRMING.pattern}:? )(0|no) (?!error|warning|problem|issue)[^\W\d]", re.IGNORECASE
)
"""As in "No rows were deleted" and "Deleted 0 rows"."""
_QUOTED = re.compile(r"[“\"«„][^”\"»“]*[”\"»“]|(?<!\w)['‘][^'’]*['’](?!\w)")
_CENTS = r"^[^.,]*(?:[.,]\d{3})*[.,]\d{1,2}\D*$"
_SAME_MESSAGE = 0.7


def plain(text: str) -> str:
    """The same for texts that differ only in spacing or in how a letter is encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text).casefold())


def whole(piece: str) -> re.Pattern[str]:
    """Matches the piece where it is no part of a longer word or number."""
    before = r"(?<![^\W_])" if piece[:1].isalnum() else ""
    after = r"(?![^\W_])" if piece[-1:].isalnum() else ""
    before += r"(?<!\d[.,])" if piece[:1].isdigit() else ""
    after += r"(?![.,]\d)" if piece[-1:].isdigit() else ""
    return re.compile(before + re.escape(piece) + after)


def deed(name: str) -> str | None:
    """The kind of change that a control's wording announces."""
    said = words(name)
    said = said[1:] if said[:1] == ["yes"] else said
    if not said or len(said) > 6:
        return None
    # German puts the verb last.
    return _DEED_OF.get(said[0]) or (_DEED_OF.get(said[-1]) if said[-1].endswith("n") else None)


def is_command(name: str) -> bool:
    """It says what to do, as "Edit" does, and names no record."""
    said = words(name)
    return not said or said[0] in _COMMANDS or deed(name) is not None


def means_the_same(shown: str, found: str, context: str = "") -> bool:
    """Whether a changed wording still makes the same change. `context` may lend it words."""
    old, new = set(words(shown)), set(words(found))
    if old == new:
        return True
    changed = old ^ new
    if changed & _QUALIFIERS or any(word.isdigit() for word in changed):
        return False
    deeds = {deed(shown), deed(found)}
    # "Add" and "Create" both keep what the form holds.
    if len(deeds) > 1 and not (deeds == {"save", None} and changed & _MILD):
        return False
    verbs = _MILD | {word for word, kind in _DEED_OF.items() if kind in deeds}
    added, lost = new - old - verbs, old - new - verbs
    if (added and lost) or added & set(_DEED_OF) - {"post"}:
        return False
    return "save" in deeds or added <= set(words(context))


def says_sign_in(text: str) -> bool:
    return bool(_SIGN_IN.search(text))


def says_cancel(name: str, *, discarding: bool = False) -> bool:
    """Whether a control only closes its dialog. `discarding`: and throws away what was entered."""
    said = " ".join(words(name))
    return said in _CANCELLING or (not discarding and (said in _CLOSING or name in ("×", "✕")))


def refusing_words(text: str) -> set[str]:
    return {match[0].casefold() for match in _REFUSING.finditer(text)}


def segments(text: str) -> list[str]:
    """The pieces of a line such as "Lyon, France (LYS)"."""
    return [each.strip() for each in re.split(r",\s|\s[-–—|·/]\s|[()<>]|:\s", text) if each.strip()]


def affirms(text: str) -> bool:
    return bool(_AFFIRMING.search(text)) and not _NONE_DONE.search(text)


def without(text: str, values: Iterable[str]) -> str:
    """The site's own words: a customer called "Error Ltd" says nothing of an outcome."""
    for value in sorted(values, key=len, reverse=True):
        text = whole(value).sub("", text) if value and value in text else text
    return text


def is_same_message(shown: str, found: str, values: Iterable[str] = ()) -> bool:
    """They differ at most in values, numbers and a word or two that neither refuses nor widens."""
    values = list(values)
    old, new = (
        [word for word in words(_QUOTED.sub("", without(text, values))) if word.isalpha()]
        for text in (shown, found)
    )
    if _NONE.search(found) and not _NONE.search(shown):
        return False
    if refusing_words(" ".join(new)) - refusing_words(" ".join(old)):
        return False
    is_close = SequenceMatcher(None, old, new, autojunk=False).ratio() >= _SAME_MESSAGE
    return is_close and not (set(new) - set(old)) & _QUALIFIERS


def holds(content: str, entered: str) -> bool:
    """Whether a field shows what was entered, allowing for what a mask adds."""
    found, wanted = plain(content).casefold(), plain(entered).casefold()
    if found == wanted:
        return True
    if re.fullmatch(r"[\d\s.,-]+", wanted):
        found, wanted = (re.sub(r"[.,]0{1,2}(?=\D*$)", "", each) for each in (found, wanted))
        # 125 shown as 1.25 is another amount.
        if bool(re.search(_CENTS, found)) != bool(re.search(_CENTS, wanted)):
            return False
    rest = iter(found)
    is_within = all(letter in rest for letter in wanted.replace(" ", ""))
    return is_within and "".join(words(found)) == "".join(words(wanted))
