"""Recognising wording that refers to a question's options by letter, number or place.

Such options must keep their order. Keeping it needlessly does no harm and missing one makes a wrong key, so the
patterns lean towards a match.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from quizgen.model.answer import LABELS

_ARABIC_LETTERS = "ابجدهوزح"
_CLOSING_WORDS = 6
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")
_PLAIN = str.maketrans("أإآىة٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹،؛–−", "ااايه01234567890123456789,;--")
_MARKUP = r"(?s)```.*?```|\{[{%][^{}]*\}+|!\[[^\[\]]*\]\([^()]*\)|[\\*_`$\u064b-\u0652ـ\u200e\u200f]"

# In these scripts no space parts a word from a label, so \b finds no edge there.
_UNSPACED = r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_UNSPACED_LABELS = "[甲乙丙丁戊]"
_LONE_LETTER = r"(?<![\w°\u0900-\u0dff])(?<!\w['’])(?:و(?=\w\b))?(الف|[^\W\d_])(?![\w(\u0900-\u0dff]|['’]\w)"
_LONE_DIGIT = r"(?<!\w)(?<!\d\.)(\d)(?:st|nd|rd|th|[ºªe])?(?!\w|\.\d|,\d\d)"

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
    | ^\W*(?:all|none|both|neither)\ (?:\w+\ )?(?<!s\ )(?:is|are|were|apply|can|may)\b
    | \bو?م?ما\ ?(?:سبق|ذكر|تقدم)\b | \b(?:hepsi|hi[çc]biri|yukar[ıi]daki|powyższ|bovenstaand|ovanstående|di\ atas)
    | перечисленн|указанн|παραπάνω|उपरोक्त|उपर्युक्त|इनमें\ से|以上[都皆均全答选選]|上述|上記|موارد|هیچ\W?کدام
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
    | \b{_ORDINAL}\b.*\b{_ORDINAL}\b | {_ARABIC_ORDINAL}\b.*{_ARABIC_ORDINAL} | \b(?:السابق|المذكور|قبله|بعده)
    | \b(?:above|below|before|after|under|over|beside|to)\ (?:it|this|that|them)\W*$
    | \b(?:above|below|preceding|previous|earlier|foregoing|listed|mentioned)\W*(?:$|(?:ones?|two|three|is|are)\b)
    | \b(?:the\ (?:next|other|last)|the\ ones?\ (?:before|after|above|below))\ ?(?:ones?|two|three)?\W*$
    | ^\W*(?:(?:they|these)\ (?:are\ )?(?:all|both)|(?:all|every\w+)\ (?:but|except))\b
    | ^\W*(?:tod[ao]s|amb[ao]s|tou(?:te)?s|aucune?|alle?s|alle|alla|beide|båda|keine\w?|geen|tutt[ei]|entramb[ei]
        |semua\w*|wszystk\w+|ob[aei]e?|żadn\w+|все|всё|об[ае]|ни\ од\w+|нет\ \w+ого|όλα|κανένα
        |همه|هر\ دو|tất\ cả|cả\ hai)\b
    | 以上|全部|都[是对對不]|两者|兩者|すべて|全て|両方|いずれ|모두|없음|सभी|दोनों|ทุกข้อ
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
    lead = "(?i:both|neither|either|only|options?|answers?|sowohl|weder|tanto|كل من)? ?"
    capital, any_words = "[A-HА-ЕΑ-Ε]", rf"(?:,?(?: [^\W\d_]+){{1,3}} |{_UNSPACED}{{1,2}})"
    combined = re.compile(rf"{lead}(?:{label}(?:{_JOINT}{label})+|{capital}{any_words}{capital})(?: only)?\.?")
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
    return any(re.search(_PLACE_IN_OPTION, _plain(option)) or _has_two_labels(option, count) for option in options)


def _has_two_labels(option: str, count: int) -> bool:
    """Whether two different letters of one alphabet, or two numbers, stand alone in it, whatever joins them."""
    text = _plain(re.sub(f"[①-⓿]|{_UNSPACED_LABELS}", r" \g<0> ", option))
    text = re.sub(f"(?!{_UNSPACED_LABELS}){_UNSPACED}", " ", text)
    letters = set(re.findall(_LONE_LETTER, text))
    if count > len(LABELS):
        # So long a list cannot keep its order and is refused, which a mere "2 × 3" must not cause.
        return len(letters & set(ascii_uppercase[: len(LABELS)])) > 1
    kinds = (
        {letter.upper() for letter in letters} & set(ascii_uppercase[:count]),
        {letter for letter in letters if not letter.isascii()},
        {int(digit) for digit in re.findall(_LONE_DIGIT, text)} & set(range(1, count + 1)),
        set(re.findall(r"\w+", text.lower())) & set(_ROMAN[:count]),
    )
    return any(len(labels) > 1 for labels in kinds)


def _plain(markdown: str) -> str:
    text = re.sub(_MARKUP, "", unicodedata.normalize("NFKC", markdown))
    return " ".join(text.translate(_PLAIN).split())
