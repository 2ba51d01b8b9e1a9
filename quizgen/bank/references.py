"""Recognising wording that refers to a question's options by letter, number or place.

Such options must keep their order. Keeping it needlessly does no harm and missing one makes a wrong key, so the
patterns lean towards a match.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

_ARABIC_LETTERS = "ابجدهوزح"
_CLOSING_WORDS = 6
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")
_PLAIN = str.maketrans("أإآىة٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹،؛–−", "ااايه01234567890123456789,;--")
_MARKUP = r"(?s)```.*?```|\{[{%][^{}]*\}+|!\[[^\[\]]*\]\([^()]*\)|[\\*_`$\u064b-\u0652ـ\u200e\u200f]"

_NOUN = (
    r"(?:options?|choices?|answers?|alternatives?|responses?|statements?|items?|distractors?|letters?"
    r"|opci[oó]n(?:es)?|respuestas?|réponses?|antwort(?:en)?|alternativas?|rispost[ae]"
    r"|\w{0,4}(?:خيار|اختيار|اجاب|جواب|اجوب|بديل|بدايل|بدائل|عبار|فقر)\w{0,3})"
)
_ORDINAL = r"(?:first|second|third|fourth|fifth|sixth|last|final|top|bottom|middle|next|1st|2nd|3rd|[4-8]th)"
_ARABIC_ORDINAL = r"[وف]?ال(?:اول|ثاني|ثالث|رابع|خامس|سادس|اخير)\w{0,3}"
_JOINT = r"(?:\ ?(?:[,;&+/و]|\b(?:and|or|nor|not|but|to|through|plus|y|e|et|ou|o|und|oder|او|ثم|مع)\b)){1,3}\ ?"
_QUANTIFIER = r"(?:all|none|both|neither|either|any|each|every|one|two|three|some|no|nothing|everything)"

# Compiled when first used, since most banks have no checklist.
_ALL_OTHERS = rf"""(?xi)
    \b{_QUANTIFIER}\b(?:\ (?:of|the|\w+\ of)){{0,3}}\ (?:\w+\ )?
        (?:above|below|preceding|previous|foregoing|aforementioned|(?:mentioned|listed|given|following)\W*$|{_NOUN})
        \b(?!\ \d)
    | \b{_QUANTIFIER}\ (?:of\ )?(?:the\ )?(?:these|those|them|this|others?|rest)\b
    | ^\W*(?:all|none|both|neither|either|others?|aota|nota)(?:\ (?:one|two|three|four|\d))?\W*$
    | \b(?:all|none|both|neither)(?:\ \w+)?\ (?:is|are)\ (?:correct|right|true|false|wrong|incorrect|valid)
    | \b(?:the|as)\ (?:above|below|foregoing|preceding)\b | \bsomething\ else\b
    | \b(?:جميع|كل|بعض|شيء|شئ|ليس|اي|ايا|غير|لا)\ ?(?:\w+\ )?(?:م?ما\ ?(?:سبق|ذكر|تقدم|ورد|يلي)|{_NOUN})
    | \b(?:اعلاه|ادناه|كلاهما|كليهما|كلتاهما|كلتيهما|جميعها|كلها|جميعهم|كلهم|منهما|غير\ ذلك)\b
    | ^\W*(?:الكل|الجميع|الاثن\w+|لا\ ?شيء|لا\ هذا)\b
    | \b(?:anteriores|ci-dessus|précédentes?|precedenti|acima|oben\w*|genannten)\b
    | ^\W*(?:tod[ao]s|ningun[ao]|amb[ao]s|toutes|aucune?|les\ deux|alle|keine\w?|beide\w?|nenhum\w?|tutte|nessun\w)
        (?:\W*$|.*\b{_NOUN})
"""
_NAMED_PLACE = rf"""(?xi)
    \b(?:{_ORDINAL}|previous|preceding)\ (?:(?:two|three|\d)\ )?{_NOUN}\b
    | \b{_NOUN}\ (?:{_ARABIC_ORDINAL}|above|below|السابق\w*|التالي\b)
    | \b{_ORDINAL}(?:\ one)?\ (?:is|are)\ (?:the\ )?(?:correct|right|wrong|incorrect|true|false)
"""
_PLACE_IN_OPTION = rf"""(?xi)
    \b{_ORDINAL}\ (?:(?:two|three|four|ones?|\d)\W*(?:only|above|below)?$|(?:two|three|ones?)\ (?:are|of)\b|only\b)
    | \b{_ORDINAL}{_JOINT}(?:the\ )?{_ORDINAL}\b
    | \b(?:only|except|but|not|as)\ (?:the\ )?{_ORDINAL}\W*$ | \bthe\ (?:former|latter|previous)\b
    | {_ARABIC_ORDINAL}(?:{_JOINT}(?:لا\ )?{_ARABIC_ORDINAL}|\ فقط) | \b(?:اول|اخر)\ (?:اثن|ثلاث|خيار|اجاب)
    | ^\W*ال(?:اول|اخير)(?:ان|ين|يان|تان|تين)\b
"""


def speaks_of_the_rest(option: str) -> bool:
    """Whether the option is like "None of the above", which holds for any options that stand before it."""
    return bool(re.search(_ALL_OTHERS, _plain(option)))


def closes_a_list(option: str) -> bool:
    """Whether it says no more than that. A longer statement would give itself away by always coming last."""
    return len(option.split()) <= _CLOSING_WORDS and speaks_of_the_rest(option)


def combines_others(options: Sequence[str]) -> bool:
    """Whether one option is no more than "Both A and B", beside two that it can mean. This errs towards no match."""
    label = f"\\(?[A-Ha-h{_ARABIC_LETTERS}]\\)?"
    combined = re.compile(
        rf"(?i:both|neither|either|only|options?|answers?|كل من)? ?{label}(?:{_JOINT}{label})+(?: only)?\.?"
    )
    texts = [_plain(option) for option in options]
    plain = [text for text in texts if len(text) > 1 and not combined.fullmatch(text)]
    return len(plain) >= 2 and any(map(combined.fullmatch, texts))


def names_an_option(options: Sequence[str], prose: Iterable[str]) -> bool:
    """Whether an option, or the stem and feedback in `prose`, picks out an option, as "Both A and B" does."""
    count = min(len(options), len(ascii_uppercase))
    capital, arabic = f"[A-{ascii_uppercase[count - 1]}]", f"[{_ARABIC_LETTERS[:count]}]"
    letter = f"(?:(?i:{capital})|{arabic})"
    label = f"(?:{letter}|[1-{min(count, 9)}]|(?i:{'|'.join(_ROMAN[:count])}))"
    alone = r"(?!\w|[.,'’]\w)"
    verb = r"(?i:is|are|was|no\.?|number|هو|هي|رقم|الصحيح\w*)"
    ending = r"(?:\W*$| (?i:only|are|both|above|and|but|فقط|معا|صح))"
    anywhere = (
        rf"\b(?i:{_NOUN})(?: {verb})*[ :#(\"'“‘«]+(?!a \w\w\w\w){label}{alone}",
        rf"(?:^|(?<=[ و]))\(?{letter}\)",
        rf"\b(?!او\b){letter}\W?{_JOINT}[(\"'“‘«]?{letter}{alone}",
        rf"\b{letter} (?i:is|are|only|هو|هي|فقط|صحيح\w*|خاطئ\w*|خطا)\b",
    )
    in_option = (
        rf"(?<![\w.]){label}\W?(?!,\d\d){_JOINT}[(#]?{label}{alone}{ending}",
        rf"^\W*(?:{letter}\W*$|{label}[.):] |{label} ?- ?{label}$|{label} (?i:only|فقط)|{capital}{{2,}}$)",
        rf"\b(?i:only|both|except|but|not|neither|either|as|than|see|فقط|عدا|باستثناء) \(?{label}\W*$",
        rf"\b(?i:as|of|in|like|unlike|than|to|with|see|only|except|not) {capital}{alone}",
    )
    # A capital on its own, other than the article A, a unit or a vitamin.
    in_prose = (rf"(?<![\w°'’.-])(?<!(?i:vitamin) )(?<!\d )(?!A [\w(]){capital}{alone}", rf"(?<!\w)(?!و){arabic}(?!\w)")
    for texts, patterns in ((options, in_option), (prose, in_prose)):
        pattern = re.compile("|".join((*anywhere, *patterns)))
        if any(pattern.search(text) or re.search(_NAMED_PLACE, text) for text in map(_plain, texts)):
            return True
    return any(re.search(_PLACE_IN_OPTION, _plain(option)) for option in options)


def _plain(markdown: str) -> str:
    text = re.sub(_MARKUP, "", unicodedata.normalize("NFKC", markdown))
    return " ".join(text.translate(_PLAIN).split())
