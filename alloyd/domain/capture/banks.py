"""Recognises a bank's own site by its name, its title or its sign-in page.

A wrong guess destroys what was captured on the site. So a page that only mentions a bank, such as
an article, a search or a customer's record, is never enough.
"""

import re
import unicodedata
from urllib.parse import urlsplit

from alloyd.domain.actions import Action
from alloyd.domain.consent import host_of
from alloyd.domain.traffic import registrable_domain

_MAX_NAME_WORDS = 6
_MAX_TEXT = 300


def _any_of(words: str) -> str:
    """A pattern for one of these words, in which `_` is an optional space or hyphen."""
    return f"(?:{'|'.join(words.split()).replace('_', '[ -]?')})"


# Large banks whose names do not say what they are.
_WELL_KNOWN = frozenset(
    """abnamro ally anz barclays bbva belfius bmo bnpparibas boursorama bradesco bunq capitalone
    chase cibc citi comdirect desjardins dkb dnb hsbc icbc ing intesasanpaolo itau kbc lcl monzo
    mufg n26 nab nationwide natwest navyfederal nordea ocbc pnc postfinance rbc rbs santander
    schwab smbc societegenerale td truist tsb ubs unicredit usaa wellsfargo westpac""".split()
)
_ENDS_A_NAME = _any_of(
    "bank banken banki banka pankki bankasi банк credit_union building_society sparkasse"
)
_BEGINS_A_NAME = _any_of(
    """bank_of banco banca banque sparkasse volksbank raiffeisen caixa caja_rural caisse_d.?epargne
    credit_agricole credit_mutuel банк ngan_hang"""
)
_NO_BANK = re.compile(
    _any_of(
        """question test exam quiz item word food blood milk seed gene sperm egg tissue cell bio
        eye data daten knowledge image photo picture sound sample memory power battery time job
        talent idea resource tool toy baby clothes piggy river west south left world soft click
        bur eu sand werk tree code prompt content"""
    )
    + r"s?[ -]?bank(?:en)?\b|"
    + _any_of("banco banca banque")
    + r"[ -]?(?:d[aeiou']?s?[ -]?)?"
    + _any_of(
        """aliment pregunta quest dato dado dati donnee imag immagin sang tiempo tempo mundial
        mondial"""
    )
    + "|[血题題]液?[银銀]行|世界[银銀]行"
)
_BANKING = _any_of(
    """online_banking internet_banking net_banking e_banking web_banking home_banking
    digital_banking personal_banking business_banking mobile_banking banque_en_ligne banca_online
    banca_en_linea banca_por_internet banca_digital internet_bankieren bankowosc_(?:inter|elek)\\w+
    internet_bank(?:en)? net+_bank(?:en)? verkkopankki internet_subesi интернет_банк
    网上银行 網路銀行 (?:インターネット|ネット)バンキング 인터넷_뱅킹"""
)
_BANK_LABEL = re.compile(rf"(?:{_ENDS_A_NAME}|banking)(?:-|online$|$)|^(?:{_BEGINS_A_NAME}|bank-)")
_NOT_A_BANK_LABEL = re.compile("^banc[oa]r[pd]?$|^banquet|^bancarot")
_BANKING_LABEL = re.compile(rf"{_BANKING}\d*|bank|banking")
_BANK_NAME = re.compile(
    rf"{_ENDS_A_NAME}(?: (?:& trust|and trust|online|plc|ag|eg|sa|na|ltd|uk|usa))?$"
    rf"|^(?:\w+ ){{0,2}}{_BEGINS_A_NAME}\b|^bank \w+$|(?:銀行|银行|은행)$"
)
_BANKING_NAME = re.compile(rf"{unicodedata.normalize('NFKD', _BANKING)}$")
_SIGN_IN = _any_of(
    """log_[io]n sign_[io]n anmelden anmeldung connexion se_connecter iniciar_sesion acceso accedi
    accesso entrar inloggen logowanie logga_in вход ログイン 登录 登入 로그인"""
)
_SIGN_IN_WORD = re.compile(rf"(?<!\w){_SIGN_IN}(?!\w)")
_SIGN_IN_PATH = re.compile(rf"/{_SIGN_IN}(?:\.\w+)?(?:/|$)")
_GREETING = re.compile(
    rf"^(?:{_SIGN_IN}|welcome|willkommen|bienvenue|bienvenid[oa]|benvenut[oi]|welkom)"
    rf"(?: (?:to|bei|beim|im|zum|a|al|en|chez|in|bij))?(?: (?:your|der|la))? | {_SIGN_IN}$",
    re.IGNORECASE,
)
_ACCOUNT_PAGE = re.compile(
    r"(?:(?:my|your) )?"
    + _any_of(
        """accounts account_(?:summary|overview) balances? transfers? statements payments
        finanzstatus kontoubersicht umsatze uberweisung mes_comptes virements mis_cuentas"""
    )
)
_HOME_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:home|index\.\w+)?)?")
_SEPARATOR = re.compile(r"\s[-–—/]\s|[|｜·•»›,]|:\s")  # noqa: RUF001
_JOINING_WORDS = {"of", "and", "&", "de", "del", "di", "do", "da", "du", "la", "en", "für", "plc"}
_SENTENCE_WORDS = set("a an i my your our this why how what is to for from with at best".split())
_COMMON_WORDS = {"the", "and", "bank", "banking", "online", "internet", "home", "login", "www"}


def bank_site(action: Action) -> str | None:
    """The site to leave alone, if the action shows that it happened at a bank."""
    host, site = host_of(action.url), registrable_domain(action.url)
    if not host:
        return None
    label = site.partition(".")[0]
    if _is_bank_label(label) or action.bank_sign_in or _calls_itself_a_bank(action, label):
        return site
    # A shop's bank, such as bank.shop.example, does not make a bank of the shop.
    labels = host.removesuffix(site).split(".")[:-1]
    places = [place for place, each in enumerate(labels) if _BANKING_LABEL.fullmatch(each)]
    return ".".join([*labels[places[-1] :], site]) if places else None


def _is_bank_label(label: str) -> bool:
    if _NO_BANK.search(label) or _NOT_A_BANK_LABEL.search(label):
        return False
    return label in _WELL_KNOWN or bool(_BANK_LABEL.search(label))


def _calls_itself_a_bank(action: Action, label: str) -> bool:
    parts = _parts(action.title)
    address = urlsplit(action.url)
    signs_in = (
        action.secret == "password"
        or _SIGN_IN_PATH.search(address.path.lower())
        or any(re.fullmatch(_SIGN_IN, _folded(part)) for part in parts)
    )
    # After a move, the headings may be those of another page.
    headings = () if action.followed.url else action.followed.headings
    greetings = [each for each in headings if _SIGN_IN_WORD.search(_folded(each))]
    is_home = _HOME_PATH.fullmatch(address.path.lower()) and not (address.query or address.fragment)
    if signs_in and any(_names_a_bank(part) for each in headings for part in _parts(each)):
        return True
    if is_home and any(map(_names_a_bank, greetings)):
        return True
    banks = [part for part in parts if _names_a_bank(part)]
    others = [part for part in parts if part not in banks]
    if not banks:
        return False
    if signs_in or is_home or any(_is_in_label(part, label) for part in banks):
        return True
    if len(parts) < 2 or any(_is_in_label(part, label) for part in others):
        return False
    # A title usually ends with the name of its site.
    return parts[-1] in banks or all(_ACCOUNT_PAGE.fullmatch(_folded(part)) for part in others)


def _names_a_bank(text: str) -> bool:
    """Whether the whole text is a bank's name, or that of its online service."""
    name = _GREETING.sub("", text)
    folded, words = _folded(name), name.split()
    if len(words) > _MAX_NAME_WORDS or _NO_BANK.search(folded):
        return False
    if service := _BANKING_NAME.search(folded):
        words = words[: len(folded[: service.start()].split())]
    elif not _BANK_NAME.search(unicodedata.normalize("NFC", folded)):
        return False
    if _SENTENCE_WORDS.intersection(folded.split()):
        return False
    return not any(word.islower() and word not in _JOINING_WORDS for word in words)


def _is_in_label(text: str, label: str) -> bool:
    """Whether the site's address is made from this name."""
    words = re.findall(r"\w+", _folded(text))
    telling = [word for word in words if len(word) > 2 and word not in _COMMON_WORDS]
    name = label.removeprefix("the")
    return any(name.startswith(word) or (len(name) > 3 and name in word) for word in telling)


def _parts(title: str) -> list[str]:
    return [part for each in _SEPARATOR.split(title[:_MAX_TEXT]) if (part := each.strip())]


def _folded(text: str) -> str:
    """In lower case, with no Latin accents or punctuation marks."""
    return re.sub("[\u0300-\u036f.!®]", "", unicodedata.normalize("NFKD", text.casefold()))
