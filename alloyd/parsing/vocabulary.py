"""The English words that the reader knows, by the part that they play in a request."""


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


CHANGING = _set("adjust alter amend change correct edit fix modify move set switch update")
COMMANDS = CHANGING | _set(
    "choose do enter find give let's lets make pick prefer put redo repeat rerun select send take "
    "try type use using want write"
)
RELATIVE = _set("add bump cut decrease increase lower raise reduce")
"""With these, a number is the new value only after "to"."""
DETERMINERS = _set("a an her his its my our that the their these this those your")
PREPOSITIONS = _set("about as at for in into of on onto to with")
COPULAS = _set("am are be is it's they're we're i'm he's she's that's")
COURTESIES = _set("cheers hello hey hi kindly ok okay please pls plz sorry thanks thx")
NEVER_A_VALUE = (
    COMMANDS
    | COURTESIES
    | COPULAS
    | _set("actually again also and but in it maybe need needs now oh oops so then wants with")
)
"""Filler that is taken for filler even where a value could start with it."""
FILLER = (
    NEVER_A_VALUE
    | RELATIVE
    | DETERMINERS
    | PREPOSITIONS
    | _set(
        """book buy can check could fly get go going got had has have he him i i'd i'll just let
        like look me meant must order post really run same say search shall she ship should show
        them there they they'd they'll think too us visit we we'd we'll will would you"""
    )
)
"""Words that frame a request and say nothing of its values."""
CLOSINGS = (
    r"(?:for )?(?:this|next) (?:time|run|one)(?: a?round| only)?|from now on|going forward"
    r"|in (?:the )?future|for (?:now|me|us)|(?:many )?thanks(?: a lot| so much)?|as well"
    r"|thank you(?: very much| so much)?|if (?:you can|you could|possible)|instead(?! of)"
    r"|please|pls|plz|thx|cheers|now|too|ok|okay|then|again"
)
"""What may follow a value without being part of it."""
FILLER_PHRASES = (
    r"(?:how|what) about|rather(?! than)|look (?:up|into)|would you mind|may (?:i|we)"
    r"|same (?:thing|as before|as last time)|as (?:before|usual)|good (?:morning|afternoon)"
    r"|(?:keep |leave )?(?:everything else|the rest)(?: stays| is)?(?: the same| as it is| as is)"
    r"|keep (?:everything else|the rest)|(?:changing|setting|switching|updating|moved|changed)"
)
NEGATIONS = _set(
    "avoid can't cannot didn't doesn't don't dont isn't aren't neither never no nor not shouldn't "
    "mustn't stop without won't wouldn't"
)
CONDITIONS = _set("because either except if or otherwise than unless until when whether while")
VAGUE = _set(
    """above after all another any anything anywhere asap bad before below better bigger blank both
    cheaper closer different does double earlier else empty everything everywhere extra faster few
    fewer fine good half higher how incorrect irrelevant larger last later less longer lots many
    more much nearer newer next nicer none nothing off old older other perhaps previous random right
    several shorter smaller some somebody someone something somewhere soon today tomorrow tonight
    unknown usual warmer was were what whatever where wherever which whichever who whoever why worse
    wrong yesterday around away back by down from here out over up"""
)
"""Words that describe a value and do not give it."""
QUESTION_OPENERS = _set("are did does has is should was were")
NAME_OPENERS = _set("a an the")
NAME_JOINERS = _set("& + - / al and bin da de del den der di do du la le of the upon van von y")
LEGAL_FORMS = _set("co gmbh inc llc llp ltd plc sons")
ABBREVIATIONS = LEGAL_FORMS - {"sons", "gmbh"} | _set("ave corp dr jr mr mrs ms mt no rd sr st")
NAME_SUFFIXES = _set("address box count field level name number option text type value")
"""They may follow a field's name: "the company name"."""
SYNONYMS = {
    "town": "city",
    "firm": "company",
    "business": "company",
    "mail": "email",
    "telephone": "phone",
    "qty": "quantity",
    "surname": "last name",
    "traveler": "traveller",
    "color": "colour",
}
KEYWORDS = ("change", "instead", "please", "replace", "should")
"""Recognised in spite of a slip of the finger."""
NOT_SLIPS = _set("chance changed changes charge lease pleased replaced orange")
